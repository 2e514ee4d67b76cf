"""What a document says about its own names: definitions, and synonyms given in brackets."""

import itertools
import re
from collections.abc import Iterator, Mapping

from chemextract.document import DISEASE, Document, Mention
from chemextract.text.abbreviations import find_abbreviations

Definitions = Mapping[str, tuple[str, ...]]

_WORD = re.compile(r"[^\s/-]+")
_WITH_ASIDE = re.compile(r"(.{3,200}?)\s+\([^()]{1,30}\)(\s.*)?", re.DOTALL)


def key_of(document: Document, mention: Mention) -> tuple[str, str]:
    """A mention's name, without what lies between its fragments, and its type."""
    if mention.fragments:
        return " ".join(document.text[start:end] for start, end in mention.fragments), mention.type
    return mention.text, mention.type


def long_forms(document: Document) -> Definitions:
    """Each short form's first definition: by its letters, and by the mention that ends there."""
    pairs = document.abbreviations or find_abbreviations(document.text)
    if not pairs:
        return {}
    ending_at = {mention.end: mention for mention in document.mentions}
    found: dict[str, tuple[str, ...]] = {}
    for pair in pairs:
        forms = [pair.long]
        mention = ending_at.get(pair.long_span[1])
        if mention and mention.start < pair.long_span[0]:
            forms = [mention.text, pair.long] if mention.type == DISEASE else [mention.text]
        elif mention and (mention.type == DISEASE or same_initial(mention.text, pair.short)):
            # The letters may have reached too far: "conversion to cyclosporine (CsA)". But in
            # "acetyl salicylate (AS)" they show that the mention is only a part of the name.
            forms.append(mention.text)
        found.setdefault(pair.short, tuple(forms))
    singulars = {short[:-1]: forms for short, forms in found.items() if short[-1] == "s"}
    return singulars | found


def of(name: str, defined: Definitions) -> list[str]:
    """What the name may be looked up as, best first.

    A short form that the document defines is never looked up itself: its "DA" may not be dopamine.
    """
    if forms := defined.get(name) or (name[-1:] == "s" and defined.get(name[:-1])):
        return [forms[0] if forms[0].islower() else _spelled_out(forms[0], defined, name), *forms]
    if "(" in name and (aside := _WITH_ASIDE.fullmatch(name)):
        outside = aside[1] + (aside[2] or "")
        # Only a short form may be dropped; the bracket in "iron (III) oxide" says which oxide.
        return (
            [name, outside] if name[aside.end(1) :].split(")")[0].strip(" (") in defined else [name]
        )
    if not defined or name.isalpha() or name.islower():
        return [name]
    return [_spelled_out(name, defined, name), name]


def _spelled_out(name: str, defined: Definitions, itself: str) -> str:
    return _WORD.sub(lambda w: defined.get(w[0], (w[0],))[0] if w[0] != itself else w[0], name)


def appositions(document: Document, defined: Definitions) -> Iterator[tuple[Mention, Mention]]:
    """The two names in "tacrolimus (FK 506)"."""
    text = document.text
    for outer, inner in itertools.pairwise(document.mentions):
        if (
            0 < inner.start - outer.end <= 3
            and text[outer.end : inner.start].strip() in ("(", "[")
            and text[inner.end : inner.end + 1] in (")", "]", ";")
            and (inner.text not in defined or same_initial(outer.text, inner.text))
            and (outer.type == DISEASE) == (inner.type == DISEASE)
        ):
            yield outer, inner


def same_initial(name: str, short: str) -> bool:
    return name[:1].lower() == short[:1].lower()


def could_stand_for(acronym: str, name: str) -> bool:
    """Whether the name begins like the acronym and holds its other letters in order."""
    letters, rest = acronym.removesuffix("s").lower(), iter(name.lower())
    return (
        name[1:].islower()
        and name[0].lower() == letters[0]
        and all(letter in rest for letter in letters)
    )
