"""Which language a document is in, judged by its script."""

import itertools
import re
from collections.abc import Iterable, Iterator

from chemextract.document import Document
from chemextract.errors import InputError

_HIRAGANA = re.compile("[ぁ-ゖ]")
_KATAKANA = re.compile("[ァ-ヺｦ-ﾝ]")
_KANJI = re.compile("[㐀-鿿]")
_JAPANESE = re.compile("[ぁ-ゖァ-ヺｦ-ﾝ㐀-鿿]")
# Words in capitals are left out: a Japanese note is full of CRP, WBC and the like.
_ENGLISH_WORD = re.compile("[a-z]{2,}")
# "Kakkonto (葛根湯)": English text quotes a Japanese name.
_GLOSS = re.compile(r"(?<=[a-z] )\([^()]{1,40}\)")
# More kanji than this with no kana at all are Chinese, as in a translated abstract.
_KANJI_WITHOUT_KANA = 20
# A note shorter than this may be Japanese and yet hold nothing but Latin letters.
_SHORT_NOTE = 200
# Unless it reads as English: three words in lower case, or one that ends a sentence.
_ENGLISH_PROSE = re.compile(r"(?:\b[a-z]{2,}\b.*?){3}|\s[a-z]{3,}[.?!]", re.DOTALL)
_SAMPLED_NOTES, _SAMPLED_CHARACTERS = 500, 50_000


def language_of(text: str) -> str:
    """Japanese ("ja") if its letters outweigh the English words, and otherwise "en"."""
    if text.isascii() or not _JAPANESE.search(text):
        return "en"
    text = _GLOSS.sub("", text)
    # Hiragana carry the grammar, so they tell more than the letters of a name.
    kana = 2 * _count(_HIRAGANA, text) + _count(_KATAKANA, text)
    kanji = _count(_KANJI, text) if kana else min(_count(_KANJI, text), _KANJI_WITHOUT_KANA)
    return "ja" if kana + kanji > _count(_ENGLISH_WORD, text) else "en"


def with_languages(documents: Iterable[Document]) -> Iterator[tuple[Document, str]]:
    """Pairs each document with its language. Jottings follow their file if that is Japanese."""
    for source, group in itertools.groupby(documents, lambda document: document.meta.get("source")):
        sample, fault = _sample(group) if source else ([], None)
        whole = language_of("\n".join(note.text for note in sample if len(note.text) < 5_000))
        for document in itertools.chain(sample, () if fault else group):  # noqa: B031
            text = document.text
            jotted = whole == "ja" and len(text) < _SHORT_NOTE and not _ENGLISH_PROSE.search(text)
            yield document, whole if jotted else language_of(text)
        if fault:
            raise fault


def _sample(documents: Iterator[Document]) -> tuple[list[Document], InputError | None]:
    """A file's first documents, and the faulty record that cut them short, if one did."""
    sample, size = [], 0
    try:
        for document in itertools.islice(documents, _SAMPLED_NOTES):
            sample.append(document)
            size += len(document.text)
            if size > _SAMPLED_CHARACTERS:
                break
    except InputError as fault:
        return sample, fault
    return sample, None


def _count(pattern: re.Pattern[str], text: str) -> int:
    return pattern.subn("", text)[1]
