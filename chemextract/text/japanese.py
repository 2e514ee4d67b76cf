"""Japanese sentences and words, for notes as they are typed."""

import collections
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemextract.document import Span
from chemextract.errors import UsageError
from chemextract.text.normalise import normalise_word

MISSING_EXTRA = 'Japanese text needs the "ja" extra; run: pip install "chemextract[ja]"'

_LATIN = "A-Za-zＡ-Ｚａ-ｚ"
_ALPHANUMERIC = _LATIN + "0-9０-９"
_CLOSERS = "」』）)】］\\]｣”"
_STOP = re.compile(rf"[。｡．.！？!?]++[{_CLOSERS}]*+")
# A stop inside a number or a Latin term: "２．５ｍｇ", "T.Bil", "E. coli", "No. 8".
_INSIDE_TERM = re.compile(
    rf"(?<=[{_ALPHANUMERIC}])[.．](?:[{_ALPHANUMERIC}]|[ 　][a-zａ-ｚ]|[,，、])"
    r"|(?<=No|Ｎｏ|Dr|Ｄｒ|vs|ｖｓ)[.．]"
)
_ITEM_NUMBER = re.compile(r"\s*[#＃]?\d{1,2}")
# A quotation or an aside that ends in a stop belongs to the sentence that goes on after it.
_GOES_ON = re.compile(r"[とをがはにでのも、，,]|など|等")
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_ITEM = re.compile(
    r"[\s・･●○■□◆◇▼※*＊#＃\-－【\[［<＜〈《①-⑳]|[(（]?\d{1,2}[)）.．](?!\d)"
    r"|\d{1,4}[/／]\d|[^、，。\s]{1,8}[:：]|[SOAPＳＯＡＰ][)）]"
)
_NEVER_FIRST = re.compile(r"[、，。．）」をんーっゃゅょァィゥェォッャュョ]")
# Editors wrap at 20 full-width characters or more. A half-width character is one column of two.
_NARROWEST_WRAP = 40
# Sudachi takes 49,149 bytes at once; a character is at most four.
_ANALYSED_AT_ONCE = re.compile(r".{1,4000}\Z|.{1,4000}[。、 ]|.{4000}", re.DOTALL)
_LONGEST_WORD = 100
_MARKS = re.compile("[\u0300-\u036f\u3099\u309aﾞﾟ]")
_CLUSTER = re.compile(rf".{_MARKS.pattern}*", re.DOTALL)
_LINE_BREAK_IN_PHRASE = re.compile(r"(?<=[^\x00-\x7f])(?:\r\n?|\n)|(?:\r\n?|\n)(?=[^\x00-\x7f])")
_NOT_SPACE = re.compile(r"\S+")


def sentence_spans(text: str) -> list[Span]:
    """Sentences end at a stop, and at a line break unless that only wraps the line."""
    cuts = [0]
    for start, end in _paragraphs(text):
        cuts.append(start)
        for stop in _STOP.finditer(text, start, end):
            if _ends_sentence(text, cuts[-1], stop):
                cuts.append(stop.end())
    spans = []
    for start, end in itertools.pairwise([*cuts, len(text)]):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    marks = stop[0]
    if marks[-1] in _CLOSERS or marks[-1] in "！？!?":
        return not _GOES_ON.match(text, stop.end())
    if marks not in (".", "．"):
        return True
    numbers_item = stop.start() - start < 12 and _ITEM_NUMBER.fullmatch(text, start, stop.start())
    return not (numbers_item or _INSIDE_TERM.match(text, stop.start()))


def _paragraphs(text: str) -> Iterator[Span]:
    """Lines, with those joined again that were cut to fit a page."""
    lines = list(_LINE.finditer(text))
    if not lines:
        return
    widths = [_columns(line[0]) for line in lines]
    full = _wrapped_widths(lines, widths)
    start = lines[0].start()
    for (line, following), width in zip(itertools.pairwise(lines), widths, strict=False):
        adjacent = text[line.end() : following.start()] in ("\n", "\r\n", "\r")
        wraps = width in full or line[0][-1] in "、，､" or _NEVER_FIRST.match(following[0])
        if not (adjacent and wraps) or _ITEM.match(following[0]):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def _columns(line: str) -> int:
    return len(line) + sum(unicodedata.east_asian_width(letter) in "WFA" for letter in line)


def _wrapped_widths(lines: Sequence[re.Match[str]], widths: Sequence[int]) -> set[int]:
    """The widths of lines that fill the page, if the text is hard-wrapped at all.

    It is if prose runs on to the margin, whether an editor counted columns or characters.
    """
    longest, widest = max(len(line[0]) for line in lines), max(widths)
    if widest < _NARROWEST_WRAP:
        return set()
    at_margin = collections.Counter(
        width
        for line, width in zip(lines[:-1], widths, strict=False)
        if (width >= widest - 2 or len(line[0]) == longest) and not _STOP.match(line[0][-1])
        if not _ITEM.match(line[0]) or "。" in line[0] or "、" in line[0]
    )
    is_prose = any(_STOP.match(line[0][-1]) for line in lines)
    return set(at_margin) if is_prose and at_margin.total() >= min(2, len(lines) - 1) else set()


def split_words(text: str) -> tuple[list[str], NDArray[np.int64]]:
    """Sudachi's shortest units as slices of the untouched text, and where each starts."""
    words, starts = [], []
    for start, end, _ in morphemes(text):
        # A wrapped line cuts a word in two, since a word holds no white space.
        for piece in _NOT_SPACE.finditer(text, start, end):
            words.append(piece[0])
            starts.append(piece.start())
    return words, np.array(starts, np.int64)


def word_classes(words: Sequence[str]) -> list[str]:
    """The part of speech that each normalised word has on its own, and whether it is known."""
    tokenizer = _dictionary().create("A")
    classes = []
    for word in words:
        found = tokenizer.tokenize(word[-_LONGEST_WORD:] or " ")
        known = len(found) == 1 and not found[0].is_oov()
        # The name of a letter begins with its script: "KATAKANA LETTER A".
        script = unicodedata.name(word[:1] or " ", "").partition(" ")[0]
        classes.append(",".join([*found[-1].part_of_speech()[:3], script, str(known)]))
    return classes


def morphemes(text: str) -> Iterator[tuple[int, int, Any]]:
    """Sudachi's morphemes of the text's plain form, each with its span in the untouched text."""
    # A tokenizer costs nothing to make, and cannot be shared between threads.
    tokenizer = _dictionary().create("A")
    plain, origins = plain_form(text)
    for piece in _ANALYSED_AT_ONCE.finditer(plain):
        offset = piece.start()
        for morpheme in tokenizer.tokenize(piece[0]):
            start, end = origins[offset + morpheme.begin()], origins[offset + morpheme.end()]
            # The characters that ㎎ or ㈱ expands to share one origin.
            if start < end:
                yield start, end, morpheme


def plain_form(text: str) -> tuple[str, Sequence[int]]:
    """The normalised and unwrapped text, and the untouched offset of each of its offsets."""
    plain = "".join(map(_plain_cluster, text))
    if "\0" not in plain and len(plain) == len(text) and not _needs_context(text):
        return plain, range(len(text) + 1)
    unwrapped = _LINE_BREAK_IN_PHRASE.sub(lambda match: "\0" * len(match[0]), text)
    forms, origins = [], []
    for cluster in _CLUSTER.finditer(unwrapped):
        form = _plain_cluster(cluster[0]).strip("\0")
        forms.append(form)
        origins += [cluster.start()] * len(form)
    return "".join(forms), [*origins, len(text)]


def _needs_context(text: str) -> bool:
    return "\n" in text or "\r" in text or bool(_MARKS.search(text))


@functools.lru_cache(maxsize=1 << 14)
def _plain_cluster(cluster: str) -> str:
    """A letter's normal form; NUL stands for none, so that no letter shortens the text unseen."""
    return " " if cluster[0].isspace() else normalise_word(cluster)[0] or "\0"


@functools.cache
def _dictionary() -> Any:
    try:
        import sudachipy

        return sudachipy.Dictionary(dict="core")
    except ImportError as error:
        raise UsageError(MISSING_EXTRA) from error
