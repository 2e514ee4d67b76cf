"""Finds definitions such as "valproic acid (VPA)".

After Schwartz and Hearst (2003): the short form's letters must occur in order in the words before
the bracket. Chemical names need more: either form may hold brackets and commas of its own, and a
long form is always made of whole words, so that it keeps its locants.
"""

import re

from chemextract.document import Abbreviation

# A bracket that follows a space and holds one short word, or two, before it closes or a remark
# begins. Starting with the bracket itself lets the search skip all other text.
_PIECE = r"(?:[^\s()\[\];,:=<>%±]|,(?=\S)|[(\[][\w+,-]{1,6}[)\]])"
_TAIL = rf"(?<=\s.)({_PIECE}{{1,15}}+(?: {_PIECE}{{1,8}}+)?)(?:[)\]]|[;,:]\s(?!(?:19|20)\d\d\b))"
_ROUND, _SQUARE = re.compile(rf"\({_TAIL}"), re.compile(rf"\[{_TAIL}")
_NOT_SHORT = re.compile(
    r"[ivx]+|I{2,3}|(?:[a-z]\.){1,3}[a-z]?|\d[\d.,-]* ?[a-zµμ]{0,3}[LM]?|.*/(?:k?g|[dm]?[lL])"
    r"|(?:Fig|Table|Tab|Ref|Scheme|Group|Eq)s?\.? .*|.* (?:19|20)\d\d[a-z]?"
)
_CLAUSE_END = re.compile(r"[;:!?]\s|(?<=[\w)\]]{2})\.\s|\n\s*\n")
_FUNCTION_WORDS = frozenset(
    "a an and are as at by for from in is of on or that the to was were with".split()  # noqa: SIM905
)
# "TGF-β" is short for "transforming growth factor beta".
_INITIALS = str.maketrans("αβγδεκμστω", "abgdekmsto")
_REACH = 200


def find_abbreviations(text: str) -> tuple[Abbreviation, ...]:
    """Every definition in the text, in order."""
    brackets = list(_ROUND.finditer(text))
    if "[" in text:
        brackets = sorted([*brackets, *_SQUARE.finditer(text)], key=re.Match.start)
    found = []
    for bracket in brackets:
        short = bracket[1]
        if not _could_be_short(short):
            continue
        before = text[max(0, bracket.start() - _REACH) : bracket.start()].rstrip()
        if long := _long_form(short, before):
            end = max(0, bracket.start() - _REACH) + len(before)
            found.append(Abbreviation(short, long, bracket.span(1), (end - len(long), end)))
    return tuple(found)


def _could_be_short(word: str) -> bool:
    if word.isalpha() and word.isupper():
        return word not in ("I", "II", "III")
    if word.islower() and (len(word) not in range(2, 7) or " " in word):
        return False
    return word.lower() != word.upper() and not _NOT_SHORT.fullmatch(word)


def _long_form(short: str, before: str) -> str | None:
    """The fewest whole words at the end of `before` that spell `short`."""
    letters = short.lower() if short.isalpha() else "".join(filter(str.isalpha, short.lower()))
    # "İ" is the one character that lower-casing lengthens.
    lowered = before.replace("İ", "I").lower()
    if not letters.isascii():
        letters, lowered = letters.translate(_INITIALS), lowered.translate(_INITIALS)
    start = len(lowered)
    for letter in letters[:0:-1]:
        if (start := lowered.rfind(letter, 0, start)) < 0:
            return None
    while True:
        if (start := lowered.rfind(letters[0], 0, start)) < 0:
            return None
        if start and lowered[start - 1].isalpha():
            continue
        # "ANF" is not short for "a natriuretic factor".
        if lowered[start : start + 5].partition(" ")[0] not in _FUNCTION_WORDS:
            break
    # What is glued to the first word, such as the "2,4-" of "2,4-dinitrophenol", is part of it.
    while start and not before[start - 1].isspace() and before[start - 1] not in '/"“—':
        start -= 1
    long = before[start:]
    if long[0] in "([" and _openings(long) > 0:
        long = long[1:]
    words = long.split()
    size = len(letters) + (not short.isalpha())
    if (
        len(words) > (min(size + 5, size * 2) if size > 1 else 1)
        or len(long) <= len(short) + 1
        or short in long
        and (short in words or " " in short)
        or words[-1] in _FUNCTION_WORDS
        or long[-1] in ",.;:"
        or (not long.replace(" ", "").isalpha() and (_openings(long) or _CLAUSE_END.search(long)))
        or "\n\n" in long
    ):
        return None
    return long


def _openings(name: str) -> int:
    return name.count("(") + name.count("[") - name.count(")") - name.count("]")
