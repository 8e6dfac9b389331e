import pytest

PARTY = ("/save Borin: level 7 dwarf fighter, splint, shield, dex 16", "/save Mira: level 3 thief, leather")


def tactics(reply):
    return {row[0]: row[1] for row in reply.tables[0].rows}


def warnings(reply):
    return " ".join(note.text for note in reply.notes if note.kind == "warning")


def test_a_tactic_carries_over_and_questions_use_it(sit):
    say = sit(*PARTY, "Mira goes full defense", "/round", "/round")
    assert tactics(say("/fight"))["Mira"] == "full defense"
    assert say("Mira's AC").value == 6
    say("/fight end")
    assert say("Mira's AC").value == 8


def test_a_fighter_with_three_attacks_in_two_rounds_is_held_for_each_set(sit):
    say = sit(*PARTY, "/round", "/round")
    assert "through round 3" in warnings(say("Borin goes active attack"))
    say("/round")
    refused = say("Borin goes full defense")
    assert "cannot change" in warnings(refused)
    assert tactics(refused)["Borin"] == "active attack (held)"
    assert say("can Borin switch to full defense?").value is False
    assert tactics(say("/round"))["Borin"] == "active attack"
    assert say("can Borin switch to full defense?").value is True
    assert tactics(say("/round"))["Borin"] == "active attack (held)"
    say("/round")
    assert tactics(say("Borin goes full defense"))["Borin"] == "full defense"


def test_others_are_not_held(sit):
    say = sit(*PARTY)
    assert not warnings(say("Mira goes active attack"))
    say("/round")
    assert tactics(say("Mira goes full defense"))["Mira"] == "full defense"


def test_a_declaration_can_be_changed_in_its_own_round(sit):
    assert tactics(sit(*PARTY, "Borin goes active attack")("Borin goes full defense"))["Borin"] == "full defense"


def test_a_question_about_a_tactic_warns_of_the_hold_too(sit):
    assert "held" in warnings(sit()("to-hit modifier of a level 7 fighter on active attack"))
    assert "held" not in warnings(sit()("to-hit modifier of a level 6 fighter on active attack"))


@pytest.mark.parametrize(("ruleset", "figure"), [("1e", "+2"), ("2e", "-3")])
def test_the_sides_initiative_counts_only_when_all_share_a_tactic(sit, ruleset, figure):
    say = sit(f"/ruleset {ruleset}", *PARTY)
    assert "no modifier" in say("Borin goes full attack").remarks[0]
    assert say("Mira goes full attack").remarks[0].endswith(f"{figure}.")


def test_a_fight_can_leave_out_who_is_absent(sit):
    reply = sit(*PARTY, "/fight Mira")("everyone goes active attack")
    assert tactics(reply) == {"Mira": "active attack"}
    assert reply.remarks[0].endswith("+1.")


def test_a_forbidden_combination_is_pointed_out(sit):
    assert "shield" in warnings(sit("/save Ada: fighter, chain, body shield")("Ada goes active attack"))


def test_undo_takes_back_a_round_and_then_a_declaration(sit):
    say = sit(*PARTY, "Mira goes full defense", "Borin goes active attack", "/round", "/undo", "/undo")
    reply = say("/fight")
    assert reply.summary == "Round 1"
    assert tactics(reply) == {"Borin": "normal attack and defense", "Mira": "full defense"}


@pytest.mark.parametrize(
    "line",
    [
        "borin and mira both go full def",
        "Borin, Mira switch to full defence this round.",
        "everybody takes total defense!",
        "we all go on full defense",
    ],
)
def test_ways_of_declaring(sit, line):
    assert set(tactics(sit(*PARTY)(line)).values()) == {"full defense"}


@pytest.mark.parametrize(
    "line",
    [
        "Borin goes full defense?",
        "Borin goes full defense, what is his AC",
        "Borin goes full defense AC",
        "Borin full def ac",
        "if Borin goes full defense",
        "Borin uses full defense vs arrows",
        "Borin drops full defense",
        "Borin is not going full defense",
    ],
)
def test_a_question_declares_nothing(sit, line):
    say = sit(*PARTY, line)
    assert tactics(say("/fight"))["Borin"] == "normal attack and defense"


def test_a_game_without_tactics_says_so(sit):
    assert "nothing to track" in sit("/ruleset classic", "/save Ada: fighter, chain")("/round").summary
