"""What every segmenter does, and the record by which a stored one names its kind."""

import json
from collections.abc import Mapping, Sequence
from typing import Protocol

from chemextract.errors import UsageError

FORMAT_VERSION = 1
RECORD = "segmenter.json"


class Segmenter(Protocol):
    """Cuts words into the units that the tagger labels."""

    def cut(self, words: Sequence[str]) -> list[list[int]]:
        """The end offsets of each word's units: rising, and the last is the word's length.

        A word holds no white space. An empty word has no units.
        """

    def files(self) -> dict[str, bytes]:
        """All that `subwords.load` needs to make the same segmenter again."""


def units(segmenter: Segmenter, words: Sequence[str]) -> list[list[str]]:
    """Each word's units as strings."""
    return [
        [word[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        for word, ends in zip(words, segmenter.cut(words), strict=True)
    ]


def record(kind: str) -> dict[str, bytes]:
    return {RECORD: json.dumps({"format_version": FORMAT_VERSION, "kind": kind}).encode()}


def recorded_kind(files: Mapping[str, bytes]) -> str:
    try:
        fields = json.loads(files[RECORD])
        if fields["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{RECORD}: a later chemextract wrote this file; upgrade chemextract.")
        return str(fields["kind"])
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{RECORD}: missing or damaged; copy or train the model again.") from error
