"""Invented English clinical notes for training, composed from model-written sentences.

No public corpus labels relations that run from one sentence of a note to another. These notes do,
and they hold no real patient.
"""

import random
import re
import tomllib
from collections.abc import Mapping, Sequence
from importlib import resources

from chemextract.document import Document
from chemextract.experiments.note_markup import parse_note

_SLOT = re.compile(r"([{\[])([DOLETX])(s?)(\|\w)?([}\]])")
_CHOICE = re.compile(r"\(([^()]*)\)")
_FIRST_LETTER = re.compile(r"^([{\[]?)(\w)")
_SUBJECTS = (("she", "her"), ("he", "his"), ("the patient", "the"), ("patient", "the patient's"))


def load_notes(count: int = 8000, seed: int = 0) -> list[Document]:
    source = tomllib.loads(resources.files(__name__).joinpath("sentences.toml").read_text("utf-8"))
    sentences = {kind: lines.splitlines() for kind, lines in source["sentences"].items()}
    names = {kind: re.split(r",\s+", listed.strip()) for kind, listed in source["names"].items()}
    chance = random.Random(seed)
    notes = []
    for number in range(count):
        plan = chance.choice(source["plans"]).split()
        kinds = [kind.rstrip("?") for kind in plan if kind[-1] != "?" or chance.random() < 0.5]
        markup = _compose([chance.choice(sentences[kind]) for kind in kinds], names, chance)
        notes.append(parse_note(markup, f"note-{number}"))
    return notes


def load_development_notes() -> list[Document]:
    """Whole notes in other words, for choosing settings. No model trains on them."""
    notes = resources.files(__name__).joinpath("development.txt").read_text("utf-8").strip()
    return [parse_note(note, f"dev-{number}") for number, note in enumerate(notes.split("\n\n"))]


def _compose(
    sentences: Sequence[str], names: Mapping[str, Sequence[str]], chance: random.Random
) -> str:
    diseases = [*names["complaint"], *names["illness"], *names["illness"]]
    pools = {"D": names["drug"], "O": names["drug"], "L": names["lab"]}
    pools |= {"E": names["complaint"], "T": diseases, "X": diseases}
    used: set[str] = set()

    def draw(slot: str) -> str:
        while (name := chance.choice(pools[slot])) in used:
            pass
        used.add(name)
        return name

    fixed = {slot: draw(slot) for slot in "DET"}

    def fill(match: re.Match[str]) -> str:
        opener, slot, plural, mark, closer = match.groups("")
        more = chance.choice((0, 0, 0, 0, 1, 1, 2) if slot in "EX" else (0, 0, 0, 0, 0, 1))
        listed = [fixed.get(slot) or draw(slot), *(draw(slot) for _ in range(more * len(plural)))]
        *others, last = (f"{opener}{name}{mark}{closer}" for name in listed)
        denies = re.search(r"(?i)\b(no|not|without|any|denies)\b", match.string[: match.start()])
        return f"{', '.join(others)} {'or' if denies else 'and'} {last}" if others else last

    subject, possessive = chance.choice(_SUBJECTS)
    written = []
    for sentence in sentences:
        sentence = _CHOICE.sub(lambda match: chance.choice(match[1].split("/")), sentence)
        sentence = _SLOT.sub(fill, sentence).replace("<span>", chance.choice(names["span"]))
        sentence = re.sub(r"\b[Hh]er\b", possessive, re.sub(r"\b[Ss]he\b", subject, sentence))
        written.append(_FIRST_LETTER.sub(lambda match: match[1] + match[2].upper(), sentence))
    return " ".join(written)
