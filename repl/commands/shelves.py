"""What the commands on the library and on its passages share."""

from collections.abc import Callable, Iterable
from functools import wraps

from corpus.errors import LibraryError
from kb.reply import Note, Reply
from repl.arguments import Arguments, Failed
from repl.session import Session

Handler = Callable[[Session, Arguments], Reply]


def explained(handler: Handler) -> Handler:
    @wraps(handler)
    def run(session: Session, arguments: Arguments) -> Reply:
        try:
            return handler(session, arguments)
        except LibraryError as error:
            raise Failed(str(error)) from error

    return run


def named_ruleset(session: Session, arguments: Arguments) -> str | None:
    """From the shell, `--ruleset` has gone to the session. At the prompt, the game being played does not count."""
    if "--ruleset" in arguments.flags:
        return session.known_ruleset(arguments.flags["--ruleset"])
    return None if session.interactive else session.chosen_ruleset


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warnings(session: Session, refs: Iterable[str]) -> tuple[Note, ...]:
    texts = (text for ref in refs for text in session.lawyer.shelf.warnings(ref))
    return tuple(Note("warning", text) for text in dict.fromkeys(texts))
