"""Collections that most answers read little of, so that loading a compiled rulebook need not build it all."""

import pickle
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


class Packed(Sequence[Item]):
    """Each item stays pickled until it is first read."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._pickles = [pickle.dumps(item, protocol=5) for item in items]
        self._items: dict[int, Item] = {}

    def __len__(self) -> int:
        return len(self._pickles)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        if at not in self._items:
            self._items[at] = pickle.loads(self._pickles[at])
        return self._items[at]


class PackedSets(dict[str, frozenset[str]]):
    """Each set stays one string, a member a line, until it is first indexed. Any other key gives the empty set."""

    def __init__(self, sets: Mapping[str, Iterable[str]]) -> None:
        self._joined = {key: "\n".join(members) for key, members in sets.items()}

    def __missing__(self, key: str) -> frozenset[str]:
        if key not in self._joined:
            return frozenset()
        members = self[key] = frozenset(self._joined[key].split("\n"))
        return members
