"""Segmenters from outside the package.

A stored model names its plug-in but never says where the code is: the name must be registered
in this process, or be an entry point of a package that the user installed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol

from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.subwords.segmenter import RECORD, Segmenter, record

if TYPE_CHECKING:
    from ml_collections import ConfigDict

ENTRY_POINTS = "chemextract.segmenters"


class Plugin(Protocol):
    """A module, class or other object with these two functions."""

    def learn(self, config: "ConfigDict", documents: Sequence[Document]) -> Segmenter: ...

    def load(self, files: Mapping[str, bytes]) -> Segmenter: ...


_registered: dict[str, Plugin] = {}


def register(name: str, plugin: Plugin) -> None:
    """Makes `name` a value of `config.subwords.method`, in this process."""
    _registered[name] = plugin


def find(name: str) -> Plugin | None:
    from importlib.metadata import entry_points

    if name in _registered:
        return _registered[name]
    return next((point.load() for point in entry_points(group=ENTRY_POINTS, name=name)), None)


@dataclass(frozen=True)
class PluginSegmenter:
    """Stores a plug-in's name with its files, and stops cuts that would misplace mentions."""

    name: str
    segmenter: Segmenter

    def cut(self, words: Sequence[str]) -> list[list[int]]:
        cuts = [list(ends) for ends in self.segmenter.cut(words)]
        if len(cuts) != len(words):
            raise UsageError(
                f"segmenter {self.name}: cut() gave {len(cuts)} results for {len(words)} words; "
                "it must give one list of end offsets for each."
            )
        for word, ends in zip(words, cuts, strict=True):
            edges = [0, *ends]
            if edges[-1] != len(word) or any(start >= end for start, end in pairwise(edges)):
                raise UsageError(
                    f"segmenter {self.name}: cut() gave {ends} for {word!r}; "
                    f"end offsets must rise from above 0 to the word's length, {len(word)}."
                )
        return cuts

    def files(self) -> dict[str, bytes]:
        files = self.segmenter.files()
        if RECORD in files:
            raise UsageError(f"segmenter {self.name}: {RECORD} is taken; name the file otherwise.")
        return files | record(self.name)
