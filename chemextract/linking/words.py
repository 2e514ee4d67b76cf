"""A disease name as a set of stems, so that order, number and part of speech do not count."""

import functools
import re

from chemextract.lexicon.keys import fold, plain

_WORD = re.compile(r"[^\W\d_]+|\d+")
_STOP_WORDS = frozenset(
    ("of", "the", "in", "and", "or", "to", "with", "by", "due", "an", "on", "nos")
)
# Words that mean the same in a disease's name; the last of many is its combining form.
_SYNONYMS = (
    "kidney renal nephro", "liver hepatic hepato", "heart cardiac cardio", "lung pulmonary pneumo",
    "stomach gastric gastro", "vein venous", "artery arterial", "skin cutaneous dermal dermato",
    "eye ocular oculo", "muscle muscular myo", "bone osseous osteo", "nerve neural neuro",
    "ear oto", "blood hemato", "retina retino", "bladder vesical", "breast mammary",
    "ovary ovarian", "uterus uterine", "testis testicular", "prostate prostatic",
    "pancreas pancreatic", "spleen splenic", "intestine bowel", "vessel vascular vasculo",
    "neoplasm tumor cancer malignancy", "disease disorder pathy pathies pathic illness",
    "hemorrhage bleeding bleed", "pain painful algia ache", "injury damage",
)  # fmt: skip
_COMPOUND = re.compile(
    r"(\w{2,}o)(toxic(?:ity|ities)?)|(nephro|hepato|cardio|myo|retino)(path(?:y|ies|ic))"
)
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
# Longest first. "-itis" and "-oma" stay, since hepatitis is not a hepatoma.
_ENDINGS = re.compile(
    r"(?<=\w{4})(?:ically|ations?|ating|ated|ities|ity|ical|ions?|ives?|ness|ings?|ics?|ias?|ies|ous"
    r"|ally|al|ed|ent|ence|ency|encies|ism|um|us|ae|es|[aeiy]|(?<![si])s)\Z|(?<=\w{2}[^aeiosu])s\Z"
)
_GREEK_ENDINGS = re.compile(r"(?<=\w{3}[oe])(?:sis|ses|tic|sia|sias)\Z")
_ITIS = re.compile(r"(?<=\w{3})it(?:is|ic|ides)\Z")


@functools.lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """
    >>> [stem(word) for word in ("necrosis", "necrotic", "anemias", "anemic", "hepatitis")]
    ['necros', 'necros', 'anem', 'anem', 'hepatitis']
    """
    for pattern, ending in ((_ITIS, "itis"), (_GREEK_ENDINGS, "s"), (_ENDINGS, "")):
        shorter, changed = pattern.subn(ending, word, 1)
        if changed:
            return shorter
    return _NUMERALS.get(word, word)


def stems(name: str) -> list[str]:
    """The name's distinct stems, in order."""
    words = _WORD.findall(fold(plain(name)))
    return list(dict.fromkeys(one for word in words for one in _meanings(word)))


_SAME = {stem(fold(word)): stem(line.split()[0]) for line in _SYNONYMS for word in line.split()}


@functools.lru_cache(maxsize=1 << 16)
def _meanings(word: str) -> tuple[str, ...]:
    if word in _STOP_WORDS:
        return ()
    parts = filter(None, compound.groups()) if (compound := _COMPOUND.fullmatch(word)) else (word,)
    return tuple(_SAME.get(one, one) for one in map(stem, parts))


def words_key(name: str) -> str:
    return " ".join(sorted(stems(name)))
