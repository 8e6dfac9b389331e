"""Rulebooks on demand, from a compiled cache when nothing that went into it has changed."""

import contextlib
import os
import pickle
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.model import Rulebook

if TYPE_CHECKING:
    from kb.compiler.build import Builder

KB = Path(__file__).parent
CACHE_FORMAT = 1


class Loader:
    def __init__(self, cache: Path | None = None, packs: Sequence[Path] = ()) -> None:
        self.cache = cache
        self.own = list(packs)
        self.problems: list[str] = []
        self._books: dict[str, Rulebook | None] = {}
        self._builder: Builder | None = None
        self._stamp: bytes | None = None
        self._rulesets: dict[str, str] | None = None

    @property
    def rulesets(self) -> dict[str, str]:
        if self._rulesets is None:
            self._rulesets = self._cached("rulesets", lambda builder: builder.rulesets())
        return self._rulesets

    def book(self, ruleset: str) -> Rulebook | None:
        if ruleset not in self._books:
            self._books[ruleset] = self._cached(f"book {ruleset}", lambda builder: builder.book(ruleset))
        return self._books[ruleset]

    def all_problems(self) -> list[str]:
        """Kept in the cache apart, so that a warm start does not load every book to learn that all is well."""
        if self.own:
            self._cached("problems", lambda builder: all([builder.book(name) for name in builder.rulesets()]))  # noqa: C419
        return self.problems

    def _cached(self, name: str, make: "Callable[[Builder], Any]") -> Any:
        # Campaigns have different packs, so each set of packs keeps files of its own.
        label = zlib.crc32(repr((name, self.own, KB)).encode())
        path = self.cache / f"{label:08x}.pack" if self.cache else None
        stamp = self.stamp() + name.encode()
        found = _recall(path, stamp) if path else None
        if found is None:
            if self._builder is None:
                from kb.compiler.build import Builder

                self._builder = Builder(_files(KB / "packs", ".toml"), self.own, _files(KB / "texts", ".toml"))
            found = make(self._builder), list(self._builder.problems)
            if path:
                _store(path, stamp, found)
        self.problems += [problem for problem in found[1] if problem not in self.problems]
        return found[0]

    def stamp(self) -> bytes:
        """Packs are known by their contents, since an edit can keep a file's size and time; code by its time."""
        if self._stamp is None:
            marks: list[object] = [CACHE_FORMAT]
            for path in (*_files(KB / "packs", ".toml"), *self.own):
                try:
                    with path.open("rb") as file:
                        contents = file.read(2**21)
                    marks.append((path.name, len(contents), zlib.crc32(contents), zlib.adler32(contents)))
                except OSError as error:
                    marks.append(error.errno)
            for path in (*_files(KB / "compiler", ".py"), *(KB.parent / "engine").glob("*.py")):
                marks.append(os.stat(path).st_mtime_ns)
            self._stamp = repr(marks).encode()
        return self._stamp


def check_pack(path: Path, others: Sequence[Path] = ()) -> list[str]:
    """What is wrong with a pack, when loaded above the built-in packs and `others`."""
    return [problem for problem in Loader(None, [*others, path]).all_problems() if problem.startswith(f"{path}:")]


def _files(folder: Path, ending: str) -> list[Path]:
    return [
        Path(root, name)
        for root, _, names in sorted(os.walk(folder))
        for name in sorted(names)
        if name.endswith(ending)
    ]


def _recall(path: Path, stamp: bytes) -> Any:
    try:
        raw = path.read_bytes()
    except OSError:
        return None
    body = memoryview(raw)[len(stamp) + 4 :]
    if raw[: len(stamp) + 4] != stamp + zlib.crc32(body).to_bytes(4):
        return None
    return pickle.loads(body)


def _store(path: Path, stamp: bytes, compiled: object) -> None:
    body = pickle.dumps(compiled, protocol=5)
    draft = path.with_suffix(f".{os.getpid()}")
    with contextlib.suppress(OSError):  # the cache only saves time
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(stamp + zlib.crc32(body).to_bytes(4) + body)
        draft.replace(path)
