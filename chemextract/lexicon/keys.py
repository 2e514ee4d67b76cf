"""The form under which a name is looked up: one key for all its harmless spellings."""

import re
import unicodedata

from chemextract.text.normalise import normalise

_GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ζ": "zeta",
    "η": "eta", "θ": "theta", "κ": "kappa", "λ": "lambda", "μ": "mu", "ξ": "xi", "π": "pi",
    "σ": "sigma", "τ": "tau", "φ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega",
}  # fmt: skip
_SPELLED_OUT = str.maketrans(
    {
        **_GREEK,
        "Δ": "delta",
        "ß": "beta",
        "±": "+-",
        "®": "",
        # Latin accents only: Japanese voicing marks tell names apart.
        **dict.fromkeys(map(chr, range(0x300, 0x370)), ""),
    }
)
_BRITISH = re.compile(r"sulph|[ao]e(?=[a-z])|(?<=\w{3})our|aluminium")
_AMERICAN = {"sulph": "sulf", "ae": "e", "oe": "e", "our": "or", "aluminium": "aluminum"}
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[^\w'+]+(?=\d)")
# Primes, charges, signs of rotation and the gaps in "1,2" carry meaning; other marks do not.
_MARKS = re.compile(r"[^\w'+|]+")
_SYMBOL = re.compile(r"\W{0,3}[A-Za-z]{1,2}\W{0,2}\d?\W{0,4}")
_POSSESSIVE = re.compile(r"(?<=[a-z]{2})'s?(?![a-z])")


def plain(name: str) -> str:
    """A name without accents or typography, and with Greek letters spelled out. Case is kept."""
    name = normalise(name)
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).translate(_SPELLED_OUT))


def fold(name: str) -> str:
    """A plain name in lower case and American spelling."""
    name = _BRITISH.sub(lambda match: _AMERICAN[match[0]], name.lower())
    return _POSSESSIVE.sub("", name) if "'" in name else name


def name_key(name: str) -> str:
    """Case counts only in symbols, where "CO" is not "Co".

    >>> name_key("5-Fluoro uracil"), name_key("β-Oestradiol"), name_key("Co")
    ('5fluorouracil', 'betaestradiol', 'Co')
    """
    name = plain(name)
    if not _SYMBOL.fullmatch(name):
        name = fold(name)
    if name.isalpha():
        return name
    # A racemate is what the bare name means.
    name = name.replace("(+/-)", "").replace("(+-)", "").replace("(-)", "|")
    return _MARKS.sub("", _BETWEEN_DIGITS.sub("|", name))
