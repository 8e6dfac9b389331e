"""The user's files: read forgivingly, written whole or not at all, and by one program at a time."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from repl.arguments import Failed

FORMAT = 1
LARGEST_FILE = 1_000_000
LOCK_SECONDS = 10


class Mistake(Failed):
    """Something in a file that only its owner can put right."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}. The file is left as it is until you mend it.")


def read_text(path: Path) -> str | None:
    """The file as any editor may have saved it, or None where there is none."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if len(data) > LARGEST_FILE:
        raise Mistake(path, 1, f"it is over {LARGEST_FILE:,} bytes")
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return data.decode("utf-16")
        return data.removeprefix(codecs.BOM_UTF8).decode("utf-8")
    except UnicodeDecodeError as error:
        raise Mistake(path, data.count(b"\n", 0, error.start) + 1, "it is not saved as UTF-8") from None


def parse(path: Path, text: str) -> dict[str, Any]:
    import tomllib

    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        raise Mistake(path, int(line[1]) if line else text.count("\n") + 1, cause) from None
    except (RecursionError, ValueError):
        raise Mistake(path, 1, "a value is too long or too deeply nested") from None
    if (found := data.get("format", FORMAT)) != FORMAT:
        cause = f"it is in format {found!r}, and this release reads format {FORMAT}"
        raise Mistake(path, line_of(text, ["format"]), cause)
    return data


def line_of(text: str, keys: Sequence[str]) -> int:
    """Where a key is written: each of its parts is sought from where the one before it was found."""
    text = re.sub(r"(?m)^\s*?#.*", lambda comment: "\n" * comment[0].count("\n"), text)
    position = 0
    for key in keys:
        if found := re.compile(rf"(?<![\w-]){re.escape(key)}(?=[\"']?\s*[]=.])").search(text, position):
            position = found.start()
    return text.count("\n", 0, position) + 1


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=LOCK_SECONDS):
            yield
    except Timeout:
        raise Failed(f"Another rules-lawyer has been writing to {folder} for too long; nothing was changed.") from None


def write_text(path: Path, text: str) -> None:
    """A crash or a full disk leaves the old file whole."""
    path = path.resolve()  # a link to a synced folder stays a link
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def swap(path: Path, text: str | None) -> str | None:
    """Write a whole file, or with None remove it. Returns what was there."""
    with locked(path.parent):
        before = read_text(path)
        if text is None:
            path.unlink(missing_ok=True)
        else:
            write_text(path, text)
    return before


def put(path: Path, keys: Sequence[str], value: Any, heading: str) -> None:
    """Set one key, or with None remove it, keeping the user's comments and line endings. Hold the lock."""
    import tomlkit

    text = read_text(path) or f"# {heading}\nformat = {FORMAT}\n"
    parse(path, text)
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    holder: Any = document
    for key in keys[:-1]:
        holder = holder.setdefault(key, {})
    _assign(holder, keys[-1], value)
    edited = tomlkit.dumps(document)
    parse(path, edited)
    write_text(path, edited.replace("\n", "\r\n") if "\r\n" in text else edited)


def _assign(holder: Any, key: str, value: Any) -> None:
    if value is None:
        holder.pop(key, None)
    elif isinstance(value, dict) and isinstance(holder.get(key), dict):
        # Key by key, since a table replaced whole would lose the comments inside it.
        for inner in [*value, *holder[key]]:
            _assign(holder[key], inner, value.get(inner))
    elif holder.get(key) != value:
        holder[key] = value
