"""Links a chemical name. One character can make another compound, so no step here goes by mere
likeness: each rewrites the name in a way that keeps the compound, and looks for an exact match."""

import re
from collections.abc import Iterator

from chemextract.lexicon.keys import fold, name_key, plain
from chemextract.linking.formulas import formula_key
from chemextract.linking.index import Hit, Index, Source, Space, Trait

_COUNT = r"(?:mono|di|tri|tetra|penta|hexa|hepta|hemi|sesqui|bi)?"
# These cannot be bound covalently under such a name.
_ALWAYS_SALT = (
    rf"{_COUNT}(?:hydrochloride|hydrobromide|hydroiodide|hcl|hbr|hydrate|sodium|potassium|calcium"
    r"|magnesium|meglumine|tromethamine|mes[iy]late|bes[iy]late|maleate|tartrate|pamoate|hyclate)"
    r"|anhydrous|free base|base|salt|na|k"
)
_SALT_OR_ESTER = (
    rf"(?:hydrogen )?{_COUNT}(?:sulfate|phosphate|acetate|citrate|succinate|fumarate|malate|lactate"
    r"|nitrate|oxalate|gluconate|tos[iy]late|methanesulfonate|bromide|chloride)"
)
_TRAILING_SALT = re.compile(rf"[ ,.·-]+\(?(?:{_ALWAYS_SALT}|(?P<ester>{_SALT_OR_ESTER}))\)?\Z")
_LEADING_SALT = re.compile(
    rf"\A{_COUNT}(?:sodium|potassium|calcium|magnesium|na)[ -]+(?=\w+ate\Z|\w+in\Z)"
)
_FORM = re.compile(
    r"(?: (?:tablets?|capsules?|injection|cream|ointment|gel|patch|er|xr|xl|sr|cr|la|odt))+\Z"
    r"| ?\((?:r|tm)\)\Z"
)
_ISOTOPE = r"(?:2|3)h|1[134]c|1[35]n|1[58]o|3[23]p|35s|1(?:23|25|31)i"
_LABEL = re.compile(rf"\A(?:\[\(?(?:{_ISOTOPE})\)?\]|\((?:{_ISOTOPE})\)|(?:3h|14c|125i)(?=-))[ -]?")
_RACEMIC = re.compile(r"\A(?:dl|d,l|rac|racemic|\((?:rs|r,s|r/s)\))[ -]")
_CHARGE = re.compile(r"(?: ions?| cations?| ?\(?(?:[23]?\+|\+\+)\)?| ?\((?:i{1,3}|iv|vi?)\))\Z")
_SOUNDS = [("ph", "f"), ("th", "t"), ("y", "i"), ("k", "c"), ("ch", "c")]
_DOUBLED = re.compile(r"(.)\1")
_SHORTEST_MISSPELT = 8
_LONGEST_NAME = 400


def link_chemical(index: Index, name: str) -> Hit | None:
    if len(name) > _LONGEST_NAME:
        return None
    if concepts := _exact(index, name):
        return Hit(concepts, "exact")
    folded = " ".join(fold(plain(name)).split())
    for variant in _variants(name, folded):
        if concepts := _exact(index, variant):
            return Hit(concepts, "variant")
    if concepts := _parent_of_salt(index, _FORM.sub("", folded)):
        return Hit(concepts, "salt")
    if concepts := _misspelt(index, folded):
        return Hit(concepts, "fuzzy")
    return None


def is_acronym(name: str) -> bool:
    """Short, with capitals where a word would not have them."""
    return len(name) <= 8 and sum(map(str.isupper, name)) >= min(2, len(name)) and " " not in name


def acronym_key(name: str) -> str:
    return "".join(character for character in plain(name) if character not in " -()")


def sound_key(word: str) -> str:
    """One key for "amitriptyline", "amytriptiline" and "amitriptylin"."""
    for spelling, sound in _SOUNDS:
        word = word.replace(spelling, sound)
    word = _DOUBLED.sub(r"\1", word)
    return word[:-1] if word.endswith(("ine", "ide", "ole")) else word


def slips(word: str) -> Iterator[str]:
    """The word with a letter left out or two swapped, away from the ends, which carry meaning."""
    for at in range(3, len(word) - 3):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def could_be_misspelt(word: str) -> bool:
    return len(word) >= _SHORTEST_MISSPELT and word.isalpha() and word.isascii()


def without_salt(folded: str) -> str | None:
    """The name without a counter-ion at its end, if it has one."""
    salt = _TRAILING_SALT.search(folded)
    return folded[: salt.start()] if salt else None


def _exact(index: Index, name: str) -> tuple[int, ...]:
    if is_acronym(name) and (concepts := index.get(Space.CHEMICAL_ACRONYM, acronym_key(name))):
        return concepts
    if (
        len(name) <= 16
        and not name.islower()
        and (concepts := index.get(Space.FORMULA, formula_key(name)))
    ):
        return concepts
    return index.get(Space.CHEMICAL, name_key(name))


def _variants(name: str, folded: str) -> Iterator[str]:
    if name.endswith("s") and len(name) > 3:
        yield name[:-1]
    # An ester, such as "ethyl acetate", is not its acid.
    if folded.endswith("ate") and "yl " not in folded:
        yield folded[:-3] + "ic acid"
    if folded.endswith("ic acid"):
        yield folded[:-7] + "ate"
    for pattern in (_FORM, _LABEL, _RACEMIC):
        if (shorter := pattern.sub("", folded)) != folded:
            yield shorter
    if charge := _CHARGE.search(plain(name).lower()):
        yield plain(name)[: charge.start()]


def _parent_of_salt(index: Index, folded: str) -> tuple[int, ...]:
    """Drops counter-ions one by one, if what remains is a medicine: not from "ethyl acetate"."""
    maybe_ester = False
    for _ in range(3):
        if not (salt := _TRAILING_SALT.search(folded) or _LEADING_SALT.match(folded)):
            break
        maybe_ester = maybe_ester or salt.lastgroup == "ester"
        folded = folded[: salt.start()] + folded[salt.end() :]
        acid = [folded[:-3] + "ic acid"] if folded.endswith("ate") else []
        for base in (folded, *acid):
            if len(concepts := index.get(Space.CHEMICAL, name_key(base))) == 1:
                ester = maybe_ester and index.has(concepts[0], Trait.FORMS_ESTERS)
                return concepts if index.has(concepts[0], Trait.MEDICINE) and not ester else ()
    return ()


def _misspelt(index: Index, folded: str) -> tuple[int, ...]:
    """Only the one-word names of medicines, which are coined to be unlike each other."""
    if not could_be_misspelt(folded):
        return ()
    sound = sound_key(folded)
    # The index holds the sounds of headings, and as worse sources their slips and brand names.
    if concepts := index.get(Space.DRUG_SOUND, sound):
        return concepts
    longer = (sound[:at] + sound[at + 1 :] for at in range(3, len(sound) - 3))
    found = {index.get(Space.DRUG_SOUND, word, Source.HEADING) for word in longer} - {()}
    return found.pop() if len(found) == 1 else ()
