"""One sitting: a line comes in, a reply goes out, and the conversation is remembered in between."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kb.reply import Reply, Status
from repl import registry
from repl.arguments import Failed, WrongCall, from_prompt
from repl.terminal import warn

if TYPE_CHECKING:
    from kb.conversation import Conversation  # type: ignore[import-not-found, import-untyped, unused-ignore]
    from kb.lawyer import Lawyer  # type: ignore[import-not-found, import-untyped, unused-ignore]

LONGEST_LINE = 10_000


class Dialogue(NamedTuple):
    """A command's hold on the lines that follow it, as in a quiz. Slash commands still work, and /new ends it."""

    label: str  # shown in the prompt
    take: Callable[[str], Reply | None]  # None passes the line on as an ordinary question
    takes_blank: bool = False  # Enter alone is a move (at the prompt only: piped blank lines get no reply)


def data_folder() -> Path:
    if chosen := os.environ.get("RULES_LAWYER_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("rules-lawyer", appauthor=False)


def done(summary: str, **fields: object) -> Reply:
    """A command's reply. The session fills in the line typed."""
    return _reply("done", summary)._replace(**fields)  # type: ignore[arg-type]


def _reply(status: Status, summary: str) -> Reply:
    return Reply("", status, summary)


class Session:
    def __init__(self, home: Path, ruleset: str | None = None) -> None:
        self.home = home
        self.chosen_ruleset = ruleset
        self.interactive = False  # a person is typing at the prompt
        self.dialogue: Dialogue | None = None
        self.last: Reply | None = None  # the last reply that was not a command's receipt; `why` explains it
        self.finished = False

    @cached_property
    def lawyer(self) -> "Lawyer":
        from kb.lawyer import Lawyer

        lawyer = Lawyer(self.home)
        for problem in lawyer.problems:
            warn(problem)
        return lawyer

    @cached_property
    def talk(self) -> "Conversation":
        from kb.conversation import Conversation

        return Conversation(self.chosen_ruleset)

    @property
    def ruleset(self) -> str:
        return str(self.talk.ruleset or self.lawyer.default_ruleset)

    def known_ruleset(self, name: str) -> str:
        if name.lower() not in self.lawyer.rulesets:
            raise WrongCall(f'There is no ruleset "{name[:40]}". Choose from {", ".join(self.lawyer.rulesets)}.')
        return name.lower()

    def handle(self, line: str) -> Reply:
        """Reply to one typed line, whatever is in it."""
        line = line.strip()
        try:
            reply = self._dispatch(line)
        except (Failed, OSError) as error:
            reply = failure(error)
        return self.record(line, reply)

    def record(self, line: str, reply: Reply) -> Reply:
        reply = reply._replace(question=reply.question or line[:LONGEST_LINE])
        if reply.status not in ("done", "error"):
            self.last = reply
        return reply

    def ask(self, question: str) -> Reply:
        reply: Reply = self.lawyer.answer(question, self.talk)
        return reply

    def _dispatch(self, line: str) -> Reply:
        if len(line) > LONGEST_LINE:
            raise Failed(f"That line has {len(line):,} characters; the most I take is {LONGEST_LINE:,}.")
        if line.startswith("/"):
            name, *rest = line[1:].split(maxsplit=1) or ["help"]
            command = registry.find(name)
            return command.run(self, from_prompt("".join(rest), command.flags))
        if self.dialogue and (reply := self.dialogue.take(line)):
            return reply
        bare = registry.lookup(line.rstrip("?!. ") or line)
        if bare and bare.bare:
            return bare.run(self, from_prompt("", ()))
        return self.ask(line)


def failure(error: Exception) -> Reply:
    if isinstance(error, OSError) and error.strerror:
        return _reply("error", f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}.")
    return _reply("error", str(error))
