"""Segmenters that learn nothing: each is one regular expression."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from chemextract.subwords.segmenter import record

RULES = {
    "whitespace": r".+",
    # Symbols are peeled off both ends of a word; those inside it stay.
    "word": r"[^\W_](?:.*[^\W_])?|.",
    "symbol": r"[^\W_]+|.",
    "runs": r"[^\W\d_]+|\d+|.",
    "characters": r".",
}


@dataclass(frozen=True)
class RuleSegmenter:
    """Cuts by one of `RULES`."""

    rule: str

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(RULES[self.rule], re.DOTALL)

    def cut(self, words: Sequence[str]) -> list[list[int]]:
        find = self.pattern.findall
        return [list(accumulate(map(len, find(word)))) for word in words]

    def files(self) -> dict[str, bytes]:
        return record(self.rule)
