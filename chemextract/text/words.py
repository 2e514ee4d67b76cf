"""Words: the stretches of text that a segmenter cuts into units."""

import re

import numpy as np
from numpy.typing import NDArray

# U+3000 is the last white-space character; `take` clips everything above it to the final entry.
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_IRREGULAR = re.compile(rf"-[\r\n]|[{_RAISED}]")
_WORD = re.compile(
    rf"\S(?:(?<=\S-)\r?\n[ \t]*(?!(?:and|or|to)\b)\S|(?!(?<=[a-z]{{5}})[{_RAISED}](?![⁺⁻]))\S)*+"
)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def split_words(text: str, language: str = "en") -> tuple[list[str], NDArray[np.int64]]:
    """The words of the untouched text, and the offset at which each starts.

    English is cut at white space, since any symbol may be part of a chemical name. But a word runs
    on over a line break after a hyphen, and ends before a raised citation number.
    """
    if language == "ja":
        from chemextract.text import japanese

        return japanese.split_words(text)
    if _IRREGULAR.search(text):
        found = list(_WORD.finditer(text))
        return [word[0] for word in found], np.array([word.start() for word in found], np.int64)
    space = _IS_SPACE.take(code_points(" " + text), mode="clip")
    return text.split(), np.flatnonzero(space[:-1] > space[1:])


def word_classes(words: list[str], language: str) -> list[str]:
    """Each word's part of speech, as far as a dictionary knows it. English has no dictionary."""
    if language == "ja":
        from chemextract.text import japanese

        return japanese.word_classes(words)
    return [""] * len(words)
