"""Scores the relations of the shipped English model at default settings.

python benchmarks/relation_accuracy.py [test|held] [MODEL]

Exits with 1 if a score is under its floor. `held` scores the development data in place of the test
data, for choosing settings; it has no floors. The public data must be under CHEMEXTRACT_DATA.
"""

import bisect
import itertools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import chemextract
from chemextract import scoring
from chemextract.document import Document
from chemextract.experiments.corpora import load_corpus
from chemextract.experiments.lexicon_building import retired_ids
from chemextract.experiments.note_markup import parse_note
from chemextract.experiments.relation_config import default_config
from chemextract.experiments.relation_corpus import in_own_terms, without_ids
from chemextract.relations.labels import Labels
from chemextract.scoring import Score
from chemextract.scoring.pairs import concept_pairs, plain_id
from chemextract.text.sentences import sentence_spans

# Written and labelled by a language model. Nothing may be trained or tuned on them.
NOTES = Path(__file__).with_name("clinical_notes.txt")
ALL_STEPS = "mentions,links,relations"
# A row's name, its score in all, within sentences and across them, and its floor.
Row = tuple[str, Score, Score, Score, float]


def extract(documents: Sequence[Document], steps: str, models: Sequence[str]) -> list[Document]:
    """The model sees no gold relation, and gold mentions only where it is not to find them."""
    given = [replace(document, relations=(), concept_relations=()) for document in documents]
    if "mentions" in steps:
        given = [replace(document, mentions=()) for document in given]
    return list(chemextract.load(*models, steps=steps).pipe(given))


def by_ids(gold: Sequence[Document], found: Sequence[Document]) -> tuple[Score, Score, Score]:
    """A pair of ids is within a sentence if gold mentions of the two ever share one."""
    renamed, within, across = retired_ids(), Score(), Score()
    for truth, guess in zip(gold, found, strict=True):
        starts = [start for start, _ in sentence_spans(truth)]
        homes = {
            (bisect.bisect_right(starts, mention.start), plain_id(id_, renamed))
            for mention in truth.mentions
            for id_ in mention.ids
        }
        together = {(a, b) for (i, a), (j, b) in itertools.product(homes, homes) if i == j}
        wanted, given = concept_pairs(truth, renamed), concept_pairs(guess, renamed)
        within += Score.of(wanted & together, given & together)
        across += Score.of(wanted - together, given - together)
    return within + across, within, across


def by_mentions(gold: Sequence[Document], found: Sequence[Document]) -> tuple[Score, Score, Score]:
    within, *further = scoring.score_relations_by_distance(gold, found).values()
    across = sum(further, Score())
    return within + across, within, across


def rows(split: str, models: Sequence[str]) -> Iterator[Row]:
    abstracts = load_corpus(f"bc5cdr:{split}")
    for name, steps, floor in (
        ("gold mentions and ids", "relations", 64),
        ("raw text", ALL_STEPS, 52),
    ):
        yield f"BC5CDR, {name}", *by_ids(abstracts, extract(abstracts, steps, models)), floor
    if split != "test":
        return
    labels = Labels.from_names(default_config().labels)
    reports = [without_ids(in_own_terms(one, labels)) for one in load_corpus("phaedra:test")]
    for name, steps in (
        ("gold mentions, no ids", "relations"),
        ("gold mentions, the linker's ids", "links,relations"),
    ):
        yield f"PHAEDRA, {name}", *by_mentions(reports, extract(reports, steps, models)), 65


def exactly_right(steps: str, models: Sequence[str]) -> int:
    notes = list(map(parse_note, NOTES.read_text("utf-8").strip().split("\n\n")))
    return sum(map(is_right, notes, extract(notes, steps, models)))


def is_right(note: Document, found: Document) -> bool:
    """All its relations and no other. A name may be cut otherwise: "cramps", "abdominal cramps"."""

    def in_note(index: int) -> int | None:
        mention = found.mentions[index]
        overlaps = (m.start < mention.end and mention.start < m.end for m in note.mentions)
        return next(itertools.compress(itertools.count(), overlaps), None)

    given = {(in_note(relation.drug), in_note(relation.effect)) for relation in found.relations}
    return given == {(relation.drug, relation.effect) for relation in note.relations}


def main(split: str = "test", *models: str) -> int:
    failed = []
    print("| Data | Precision | Recall | F1 | Within a sentence | Across sentences | Floor |")
    print("|---|---|---|---|---|---|---|")
    for name, whole, within, across, floor in rows(split, models):
        figures = (whole.precision, whole.recall, whole.f1, within.f1, across.f1)
        print(f"| {name} | {' | '.join(f'{100 * figure:.1f}' for figure in figures)} | {floor} |")
        failed += [name] * (100 * whole.f1 < floor)
    if split != "test":
        return 0
    for name, steps in (("given mentions", "links,relations"), ("raw text", ALL_STEPS)):
        right = exactly_right(steps, models)
        print(f"Notes exactly right, {name}: {right} of 100 (floor 80)")
        failed += [f"notes, {name}"] * (right < 80)
    if failed:
        print(f"Under the floor: {'; '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
