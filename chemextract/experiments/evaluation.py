"""Every figure that a set of gold documents allows, as JSON data."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from chemextract import scoring
from chemextract.document import ADVERSE_EFFECT, CHEMICAL, DISEASE, DRUG, Document
from chemextract.errors import UsageError
from chemextract.experiments.corpora import data_path
from chemextract.formats.table import read_cells
from chemextract.scoring.pairs import plain_id

FORMAT_VERSION = 1
Results = dict[str, Any]

_RETIRED_IDS = "retired_ids.tsv"
_NCBI_CLASSES = ("SpecificDisease", "DiseaseClass", "Modifier", "CompositeMention")
# How each public corpus's labels meet the shipped models' types.
CORPUS_MERGES: dict[str, dict[str, str]] = {
    "bc5cdr": {DRUG: CHEMICAL},
    "nlm-chem": {DRUG: CHEMICAL},
    "ncbi-disease": dict.fromkeys(_NCBI_CLASSES, DISEASE),
    "phaedra": {
        "Pharmacological_substance": DRUG,
        CHEMICAL: DRUG,
        "Disorder": DISEASE,
        "Adverse_effect": ADVERSE_EFFECT,
    },
    "keepha": {"DRUG": DRUG, CHEMICAL: DRUG, "DISORDER": DISEASE, "CAUSED": ADVERSE_EFFECT},
}


@dataclasses.dataclass(frozen=True)
class Criteria:
    """What is scored, and what counts as equal."""

    steps: Collection[str] = ("mentions", "links", "relations")
    merges: Mapping[str, str] = dataclasses.field(default_factory=dict)
    # Empty: all the types that the gold has.
    types: Collection[str] = ()
    renamed_ids: Mapping[str, str] = dataclasses.field(default_factory=dict)
    # From `scoring.name_hashes`.
    seen_names: np.ndarray | None = None
    language: str = "en"


def criteria_for(
    gold: str, merges: Mapping[str, str], retired_ids: str | None = None, data_dir: str = ""
) -> Criteria:
    """A public corpus's conventions, unless others are given. Its name or folder identifies it."""
    path = Path(gold).expanduser()
    names = path.resolve().parts[-2:] if path.exists() else gold.split(":")[:1]
    corpus = next((name for name in names if name in CORPUS_MERGES), "")
    table = Path(retired_ids).expanduser() if retired_ids else None
    if corpus == "bc5cdr" and not table:
        beside = (path.parent if path.exists() else data_path(corpus, data_dir)) / _RETIRED_IDS
        table = beside if beside.exists() else None
    renamed = read_renamed_ids(table) if table else {}
    return Criteria(merges=merges or CORPUS_MERGES.get(corpus, {}), renamed_ids=renamed)


def read_renamed_ids(path: Path) -> dict[str, str]:
    renamed = {}
    for line in read_cells(path):
        ids = [plain_id(cell.strip(), {}) for cell in line.cells if cell.strip()]
        if len(ids) < 2:
            raise UsageError(f"{path}, row {line.number}: give an old id and a new one.")
        renamed[ids[0]] = ids[1]
    return renamed


def model_input(gold: Sequence[Document], criteria: Criteria) -> Iterator[Document]:
    """The gold documents without the answers to the steps that are scored."""
    for document in scoring.rename_types(gold, criteria.merges):
        mentions = () if "mentions" in criteria.steps else document.mentions
        if "links" in criteria.steps:
            mentions = tuple(dataclasses.replace(mention, ids=()) for mention in mentions)
        yield dataclasses.replace(document, mentions=mentions, relations=(), concept_relations=())


def labelled_steps(documents: Sequence[Document]) -> list[str]:
    """The steps whose results the documents hold."""
    has = {
        "mentions": any(item.mentions for item in documents),
        "links": any(
            item.concept_relations or any(mention.ids for mention in item.mentions)
            for item in documents
        ),
        "relations": any(item.relations or item.concept_relations for item in documents),
    }
    return [step for step, present in has.items() if present]


def comparable(
    gold: Sequence[Document], predicted: Sequence[Document], criteria: Criteria
) -> tuple[list[Document], list[Document], list[str]]:
    """Both sides with types merged and only the scored ones kept, and notes that say so."""
    present = scoring.mention_types([*gold, *predicted])
    gold, predicted = (scoring.rename_types(side, criteria.merges) for side in (gold, predicted))
    labelled = scoring.mention_types(gold)
    if unknown := sorted(set(criteria.types) - labelled):
        raise UsageError(
            f"--types: the gold has no {unknown[0]!r}; choose from {', '.join(sorted(labelled))}."
        )
    types = set(criteria.types) or labelled
    found = Counter(mention.type for item in predicted for mention in item.mentions)
    notes = [f"{old} is scored as {new}." for old, new in criteria.merges.items() if old in present]
    notes += [
        f"Not counted as errors: {count:,} predicted {kind} mentions, a type that the gold lacks. "
        f"To score them, give --merge={kind}:{min(types)} or the like."
        for kind, count in sorted(found.items())
        if kind not in labelled
    ]
    if absent := sorted(types - found.keys()):
        notes.append(
            f"Never predicted, and so counted as missed: {', '.join(absent)}. "
            "--types chooses the types to score."
        )
    return scoring.keep_types(gold, types), scoring.keep_types(predicted, types), notes


def evaluate(
    gold: Sequence[Document], predicted: Sequence[Document], criteria: Criteria
) -> Results:
    """Scores documents that `comparable` gave. The mentions' figures stand at the top level."""
    results: Results = {"format_version": FORMAT_VERSION, "documents": len(gold)}
    if "mentions" in criteria.steps:
        results |= scoring.score_mentions(gold, predicted).as_dict()
        results["types"] = _as_dicts(scoring.score_by_type(gold, predicted))
        if criteria.seen_names is not None:
            unseen = scoring.score_unseen(gold, predicted, criteria.seen_names)
            results["unseen_names"] = unseen.as_dict()
        if (error := scoring.mention_calibration_error(gold, predicted)) is not None:
            results["calibration_error"] = error
    if "links" in criteria.steps:
        links = scoring.score_links(gold, predicted, criteria.renamed_ids)
        results["links"] = {
            kind: {
                "accuracy": score.recall if score.predicted else None,
                "correct": score.correct,
                "mentions": score.gold,
            }
            for kind, score in links.items()
        }
    if "relations" in criteria.steps and any(item.relations for item in gold):
        results["relations"] = _relations(gold, predicted, criteria.language)
    if "relations" in criteria.steps and any(item.concept_relations for item in gold):
        score = scoring.score_concept_relations(gold, predicted, criteria.renamed_ids)
        results["concept_relations"] = score.as_dict()
    return results


def compare(
    gold: Sequence[Document], first: Sequence[Document], second: Sequence[Document], samples: int
) -> Results:
    """The second system's mention F1, and the paired bootstrap of the first against it."""
    ours, theirs = (scoring.score_documents(gold, side) for side in (first, second))
    comparison = scoring.paired_bootstrap(ours, theirs, samples)
    return {"f1": sum(theirs, scoring.Score()).f1} | dataclasses.asdict(comparison)


def _relations(gold: Sequence[Document], predicted: Sequence[Document], language: str) -> Results:
    """By type: corpora label more kinds of relation than any one model predicts."""
    results = {}
    for kind in sorted(
        {relation.type for item in (*gold, *predicted) for relation in item.relations}
    ):
        truth, guess = ([_only(item, kind) for item in side] for side in (gold, predicted))
        distances = scoring.score_relations_by_distance(truth, guess, language)
        total = sum(distances.values(), scoring.Score())
        results[kind] = total.as_dict() | {"by_distance": _as_dicts(distances)}
    return results


def _only(document: Document, kind: str) -> Document:
    relations = tuple(relation for relation in document.relations if relation.type == kind)
    return dataclasses.replace(document, relations=relations)


def _as_dicts(scores: Mapping[str, scoring.Score]) -> Results:
    return {name: score.as_dict() for name, score in scores.items()}
