"""The form in which text is looked up. Offsets always refer to the untouched text."""

import itertools
import unicodedata

# Soft hyphen, zero-width and directional marks, variation selectors, byte-order mark.
_INVISIBLE = [
    0xAD, 0x34F, 0x61C, 0x180E, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F),
    *range(0x2060, 0x2070), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0),
]  # fmt: skip
_CONTROLS = [c for c in [*range(0x20), *range(0x7F, 0xA0)] if not chr(c).isspace()]
_PLAIN: dict[int, str] = {
    **dict.fromkeys([*_INVISIBLE, *_CONTROLS], ""),
    # Lone surrogates, which JSON allows, cannot be handed to libraries that want UTF-8.
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **dict.fromkeys(map(ord, "‐‑‒–—―−⁃⁻₋﹘﹣"), "-"),
    **dict.fromkeys(map(ord, "‘’‛′ʹʼ´"), "'"),
    **dict.fromkeys(map(ord, "“”"), '"'),
    ord("″"): "''",
    # NFKC would turn this into letters and glue them to the name.
    ord("™"): "®",
}
_HALF_WIDTH_VOICING = "ﾞﾟ"


def normalise(text: str) -> str:
    """NFKC with ASCII hyphens and quotes, and without invisible characters. Case is kept."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFKC", text.translate(_PLAIN))


def normalise_word(word: str) -> tuple[str, list[int], list[int]]:
    """A word's normal form, and where in `word` each character of that form starts and ends.

    A letter and its combining marks share one span, as do the characters that a ligature expands
    to. Invisible characters and line breaks belong to no span.
    """
    clusters: list[list[int]] = []
    for index, character in enumerate(word):
        combines = unicodedata.combining(character) or character in _HALF_WIDTH_VOICING
        if combines and clusters:
            clusters[-1][1] = index + 1
        elif _PLAIN.get(ord(character)) != "" and not character.isspace():
            clusters.append([index, index + 1])
    # NFKC writes a free-standing accent as a space and a mark, but a word holds no space.
    forms = [normalise(word[start:end]).replace(" ", "") for start, end in clusters]
    spans = list(itertools.chain(*map(itertools.repeat, clusters, map(len, forms))))
    return "".join(forms), [start for start, _ in spans], [end for _, end in spans]
