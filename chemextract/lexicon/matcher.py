"""Finds the names of a list in running text, English or Japanese, without a segmenter."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator

from chemextract.document import Span
from chemextract.lexicon.keys import fold, plain

_INSIDE = "\u0300-\u036f\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff"
_KATAKANA = "ァ-ヺーｦ-ﾟ\u3099\u309a"
_LETTER = "A-Za-zÀ-ÖØ-öø-ɏΑ-ωµЀ-ӿﬀ-ﬆＡ-Ｚａ-ｚ"
_DIGIT = "0-9０-９²³¹⁰⁴-⁹₀-₉"
_HYPHEN = r"\-‐‑‒–−－"
# A name is a whole number of units: a run of katakana, letters or digits, or any other character.
# White space and hyphens between units are free.
_UNIT = re.compile(
    rf"([{_LETTER}]++(?:[{_INSIDE}]++[{_LETTER}]++)*+[\u0300-\u036f]*+|[{_DIGIT}]++"
    rf"|[{_KATAKANA}]++(?:[{_INSIDE}]++[{_KATAKANA}]++)*+"
    rf"|[^\s{_HYPHEN}{_INSIDE}・･®™][\u3099\u309a]?)"
)
_INSIDE_WORD = re.compile(
    rf"(?<=[{_LETTER}{_DIGIT}])[{_LETTER}{_DIGIT}]|(?<=[{_DIGIT}][.,])[{_DIGIT}]"
    rf"|(?<=[{_DIGIT}])[.,][{_DIGIT}]"
)
_KANJI = re.compile("[一-龥]+")
_BLANK_LINE = re.compile(r"\n\s*\n")


@functools.lru_cache(maxsize=1 << 16)
def _folded(unit: str) -> str:
    return fold(plain(unit))


class Matcher:
    """Finds names whatever their case, width or hyphens."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: set[str] = set()
        self._beginnings: set[str] = set()
        for name in names:
            if beginnings := list(itertools.accumulate(map(_folded, _UNIT.findall(name)))):
                self._beginnings.update(beginnings)
                self._names.add(beginnings[-1])

    def spans(self, text: str) -> Iterator[Span]:
        """Matches in order of their start, and at one start the longest first."""
        pieces = _UNIT.split(text)
        units = list(map(_folded, pieces[1::2]))
        opens = map(self._beginnings.__contains__, units)
        if not (firsts := list(itertools.compress(itertools.count(), opens))):
            return
        offsets = list(itertools.accumulate(map(len, pieces)))
        for first in firsts:
            start, ends, name = offsets[2 * first], [], ""
            for last in range(first, len(units)):
                name += units[last]
                if name not in self._beginnings:
                    break
                if name in self._names:
                    ends.append(offsets[2 * last + 1])
            yield from ((start, end) for end in reversed(ends) if _stands_alone(text, start, end))


def _stands_alone(text: str, start: int, end: int) -> bool:
    if _INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end):
        return False
    # Two kanji are too often part of a longer word: 酸素 (oxygen) in 酸素飽和度 (saturation).
    if end - start <= 2 and _KANJI.fullmatch(text, start, end):
        return not _KANJI.search(text[max(start - 1, 0) : start] + text[end : end + 1])
    return not _BLANK_LINE.search(text, start, end)
