"""The user's books: adding, listing and removing them, searching, and reading around a hit."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

from corpus.errors import LibraryError
from kb.reply import MOST_CITATIONS, Citation, Note, Reply, Table
from repl import terminal
from repl.arguments import Arguments, Failed, WrongCall
from repl.registry import did_you_mean
from repl.session import Session, done

if TYPE_CHECKING:
    from corpus.books import Added, Book

Handler = Callable[[Session, Arguments], Reply]

LONG_WORK = 300_000  # bytes to add, above which a progress bar is shown
STRIDE = 3  # passages shown at a time


def _explained(handler: Handler) -> Handler:
    @wraps(handler)
    def run(session: Session, arguments: Arguments) -> Reply:
        try:
            return handler(session, arguments)
        except LibraryError as error:
            raise Failed(str(error)) from error

    return run


def _named_ruleset(session: Session, arguments: Arguments) -> str | None:
    """From the shell, `--ruleset` has gone to the session. At the prompt, the game being played does not count."""
    if "--ruleset" in arguments.flags:
        return session.known_ruleset(arguments.flags["--ruleset"])
    return None if session.interactive else session.chosen_ruleset


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@_explained
def add(session: Session, arguments: Arguments) -> Reply:
    from corpus.document import Unreadable

    if not arguments.words:
        raise WrongCall("Name the files or folders to add.")
    ruleset = _named_ruleset(session, arguments)
    files, failures = _files(arguments.words)
    results: list[Added] = []
    with _progress(files) as advance:
        for index, path in enumerate(files):
            advance(index, 0)
            try:
                results.append(session.lawyer.shelf.books.add(path, ruleset, partial(advance, index)))
            except Unreadable as error:
                failures.append(f"{path}: {error}.")
    report = _report(session, results) if results else done("Nothing was added.")
    if not failures:
        return report
    headline = f"Could not add {_count(len(failures), 'file')}."
    return report._replace(status="error", summary="\n".join([f"{report.summary} {headline}", *failures]))


def _files(names: Sequence[str]) -> tuple[list[Path], list[str]]:
    from os.path import expanduser, isdir, lexists

    from corpus.readers import files_under

    files: list[Path] = []
    failures = []
    whole = " ".join(names)  # a path with spaces, typed without quotes
    for name in map(expanduser, [whole] if lexists(expanduser(whole)) else names):
        # Neither the prompt nor Windows expands a pattern for us.
        for each in [name] if lexists(name) else sorted(glob(name)) or [name]:
            found = list(files_under(Path(each))) if isdir(each) else [Path(each)]
            files += found
            failures += [] if found else [f"{each}: there are no books in this folder."]
    return list(dict.fromkeys(files)), failures


@contextmanager
def _progress(files: Sequence[Path]) -> Iterator[Callable[[int, float], None]]:
    """Gives a function to call with a file's index and the share of it that is done."""
    from os.path import getsize, isfile

    sizes = [getsize(path) if isfile(path) else 0 for path in files]
    if not sys.stderr.isatty() or sum(sizes) < LONG_WORK:
        yield lambda index, share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=sum(sizes))
        yield lambda index, share: bar.update(
            task, completed=sum(sizes[:index]) + share * sizes[index], description=terminal.clean(files[index].name)
        )


def _report(session: Session, results: Sequence["Added"]) -> Reply:
    books = list({each.book.name: each.book for each in results}.values())
    refs = list(dict.fromkeys(ref for book in books for ref in book.links))
    linked = session.lawyer.with_rules([session.lawyer.shelf.cite(ref) for ref in refs])
    rules = {rule for citation in linked for rule in citation.rules}
    passages = _count(sum(book.passages for book in books), "passage")
    rows = tuple((*_row(session, each.book), each.outcome) for each in results)
    return done(
        f"{_count(len(books), 'book')}: {passages} indexed, {_count(len(rules), 'rule')} linked.",
        tables=(Table("", ("Book", "Ruleset", "Passages", "Copy of", ""), rows),),
        notes=_warnings(session, refs),
    )


def _row(session: Session, book: "Book") -> tuple[str, ...]:
    holdings = []
    for source in dict.fromkeys(ref.partition("#")[0] for ref in book.links):
        refs = {passage.ref for passage in session.lawyer.shelf.passages() if passage.source == source}
        held, rough = len(refs.intersection(book.links)), len(refs.intersection(book.approximate))
        remarks = [f"{held} of {len(refs)} passages"] * (held < len(refs)) + [f"{rough} approximate"] * (rough > 0)
        holdings.append(f"{source} ({', '.join(remarks)})" if remarks else source)
    return book.name, book.ruleset or "", f"{book.passages:,}", ", ".join(holdings)


@_explained
def library(session: Session, arguments: Arguments) -> Reply:
    books = session.lawyer.shelf.books.all()
    held = {ref.partition("#")[0] for book in books for ref in book.links}
    missing = {
        each.source: (each.source, each.title) for each in session.lawyer.shelf.passages() if each.source not in held
    }
    rows = tuple(_row(session, book) for book in books)
    folders = ", ".join(dict.fromkeys(str(book.path.parent) for book in books))
    tables = (
        Table("", ("Book", "Ruleset", "Passages", "Copy of"), rows, (f"Added from {folders}",)),
        Table("Cited by summary until you add your copy", (), tuple(missing.values())),
    )
    passages = _count(sum(book.passages for book in books), "passage")
    summary = f"{_count(len(books), 'book')}, {passages}." if books else 'No books yet. "add PATH" adds yours.'
    return done(summary, tables=tuple(table for table in tables if table.rows))


@_explained
def remove(session: Session, arguments: Arguments) -> Reply:
    if not arguments.words:
        raise WrongCall('Name the book to remove; "library" lists them.')
    books = session.lawyer.shelf.books.all()
    names = list(dict.fromkeys(_book_called(word, books).name for word in arguments.words))
    for name in names:
        session.lawyer.shelf.books.remove(name)
    return done(f"Removed {', '.join(names)} from the library. Your files are untouched.")


def _book_called(name: str, books: Sequence["Book"]) -> "Book":
    from os.path import expanduser, realpath

    found = [book for book in books if book.name == name.lower()] or [
        book for book in books if name == book.path.name or realpath(expanduser(name)) == str(book.path)
    ]
    if len(found) == 1:
        return found[0]
    found = found or [book for book in books if any(ref.startswith(f"{name}#") for ref in book.links)]
    if found:
        raise Failed(f'For "{name}", give the name of the book: {", ".join(book.name for book in found)}.')
    hint = did_you_mean(name, [book.name for book in books]) or ' "library" lists them.'
    raise Failed(f'There is no book "{name[:60]}".{hint}')


@_explained
def search(session: Session, arguments: Arguments) -> Reply:
    if not arguments.text.strip():
        raise WrongCall("What shall I search for?")
    ruleset = _named_ruleset(session, arguments)
    found = session.lawyer.shelf.search(arguments.text, ruleset)
    remarks = [f'Searched for "{mended}" in place of "{word}".' for word, mended in found.repaired.items()]
    remarks += [f'No passage has "{word}". Did you mean "{close}"?' for word, close in found.suggested.items()]
    remarks += ["The quotes or operators did not add up, so I took plain words."] * found.malformed
    if not found.citations:
        return Reply("", "not_covered", "No passage matches.", ruleset, remarks=tuple(remarks))
    citations = tuple(session.lawyer.with_rules(found.citations))
    summary = f"The best {MOST_CITATIONS} passages" if len(citations) == MOST_CITATIONS else None
    detail = "/read 1 opens the first" if session.interactive else ""
    reply = Reply("", "lookup", summary or _count(len(citations), "passage"), ruleset, detail=detail)
    notes = _warnings(session, (each.passage for each in citations))
    return reply._replace(citations=citations, remarks=tuple(remarks), notes=notes)


@_explained
def read(session: Session, arguments: Arguments) -> Reply:
    shelf = session.lawyer.shelf
    target = arguments.text.strip().lower()
    hints = ["/read next and /read back move on"] if session.interactive else []
    if target in ("next", "back") or (not target and shelf.bookmark):
        if shelf.bookmark is None:
            raise Failed("Nothing is open. /read 1 opens the first passage of the last reply.")
        first, last = shelf.bookmark
        citations = shelf.read(first, -STRIDE, -1) if target == "back" else shelf.read(last, 1, STRIDE)
        if not citations:
            return done(f"That was the {'beginning' if target == 'back' else 'end'}.")
    else:
        ref = _hit(session, target or "1") if target.isdecimal() or not target else target
        if not shelf.read(ref, 0, 0):
            known = [*(each.ref for each in shelf.passages()), *passages(session)]
            raise Failed(f'There is no passage or book "{ref[:60]}".{did_you_mean(ref, known)}')
        citations = shelf.read(ref, -1, 1)
        hints[:0] = ["yours is [2]"] if shelf.read(ref, -1, -1) else []
    shelf.bookmark = citations[0].passage, citations[-1].passage
    return _showing(session, citations[0].title, citations, "; ".join(hints))


def _hit(session: Session, number: str) -> str:
    hits = [citation.passage for citation in session.last.citations if citation.passage] if session.last else []
    if not hits:
        raise Failed("Search or ask first; /read then opens a passage of the reply by its number.")
    if len(number) > 3 or not 1 <= int(number) <= len(hits):
        raise Failed(f"The last reply has {_count(len(hits), 'passage')}.")
    return hits[int(number) - 1]


def rule(session: Session, arguments: Arguments) -> Reply:
    if not arguments.text:
        raise WrongCall('Name a rule by its id, as "why" and /read show it.')
    citations = session.lawyer.passages_of(arguments.text)
    if not citations:
        known = rules(session)
        if arguments.text in known:
            return done(f"{arguments.text} cites no passage.")
        hint = did_you_mean(arguments.text, known) or ' "why" and /read show their ids.'
        raise Failed(f'There is no rule "{arguments.text[:60]}".{hint}')
    return _showing(session, f"{arguments.text} rests on", citations)


def _showing(session: Session, summary: str, citations: Sequence[Citation], detail: str = "") -> Reply:
    notes = _warnings(session, (each.passage for each in citations))
    return done(summary, detail=detail, citations=tuple(session.lawyer.with_rules(citations)), notes=notes)


def _warnings(session: Session, refs: Iterable[str]) -> tuple[Note, ...]:
    texts = (text for ref in refs for text in session.lawyer.shelf.warnings(ref))
    return tuple(Note("warning", text) for text in dict.fromkeys(texts))


def rules(session: Session) -> Iterable[str]:
    return {name: None for ruleset in session.lawyer.rulesets for name in session.lawyer.book(ruleset).rules}


def books(session: Session) -> Iterable[str]:
    try:
        return [book.name for book in session.lawyer.shelf.books.all()]
    except LibraryError:
        return []


def passages(session: Session) -> Iterable[str]:
    return ["next", "back", *dict.fromkeys(each.source for each in session.lawyer.shelf.passages()), *books(session)]
