"""Accuracy on the Japanese corpora that people labelled, with 95% intervals over documents.

python benchmarks/japanese_accuracy.py medtxt     the tagger's recipe, cross-validated
python benchmarks/japanese_accuracy.py denials    the assertion cues against MedTxt-CR
python benchmarks/japanese_accuracy.py keepha     the relation recipe, cross-validated
python benchmarks/japanese_accuracy.py keepha --without_keepha=document|ginza

Training happens in the folder that launch/rebuild_ja.sh prepared (--prepared), and resumes.
"""

import argparse
import dataclasses
import runpy
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from ml_collections import ConfigDict

import chemextract
from chemextract import formats, relations, scoring, store
from chemextract.document import ADVERSE_EFFECT, DISEASE, DRUG, Document
from chemextract.experiments import japanese_data, relation_training, tagger_training
from chemextract.experiments.corpora import load_corpus
from chemextract.experiments.relation_corpus import load_corpora
from chemextract.experiments.relation_stacking import train_document_model
from chemextract.scoring import Score
from chemextract.text.assertion import mark_assertions

FOLDS, KEEPHA_FOLDS = 4, 10
# Conventions were studied and settings chosen on these reports, so they are never scored.
DEVELOPMENT = """JP0217-31 JP0217-37 JP0217-41 JP0218-10 JP0245-4 JP0489-1 JP0497-6 JP1220-127
    JP1220-149 JP1220-166 JP1220-72 JP1221-40 JP1221-66 JP1221-76 JP1260-1 JP1269 JP1294 JP1553-131
    JP1553-17 JP1553-33 JP1553-41 JP1553-63 JP1553-74 JP1553-82 JP1553-93 JP1553-95 JP1730-4"""


def show(label: str, gold: Sequence[Document], found: Sequence[Document], keys: Callable) -> None:
    scores = [Score.of(keys(a), keys(b)) for a, b in zip(gold, found, strict=True)]
    counts = np.array([(2 * s.correct, s.predicted + s.gold) for s in scores])
    drawn = counts[np.random.default_rng(0).integers(len(counts), size=(5000, len(counts)))].sum(1)
    low, high = 100 * np.quantile(drawn[:, 0] / np.maximum(drawn[:, 1], 1), [0.025, 0.975])
    total = sum(scores[1:], scores[0])
    print(
        f"| {label} | {total.gold} | {100 * total.precision:.1f} | {100 * total.recall:.1f} "
        f"| {100 * total.f1:.1f} ({low:.1f} to {high:.1f}) |"
    )


def spans(kind: str) -> Callable[[Document], set]:
    return lambda document: {(m.start, m.end) for m in document.mentions if m.type == kind}


def links(key: Callable) -> Callable[[Document], set]:
    def keys(document: Document) -> set:
        ends = (
            (document.mentions[relation.drug], document.mentions[relation.effect])
            for relation in document.relations
            if relation.type == ADVERSE_EFFECT
        )
        return {(key(a), key(b)) for a, b in ends if (a.type, b.type) == (DRUG, DISEASE)}

    return keys


def scored_reports() -> list[Document]:
    return [one for one in japanese_data.case_reports() if one.id not in DEVELOPMENT.split()]


def recipe(name: str, argument: str) -> ConfigDict:
    return runpy.run_path(str(Path(__file__).parents[1] / "configs" / name))["get_config"](argument)


def keepha(model: str, prepared: Path, variant: str, unseen: bool) -> None:
    """Each fold is scored by the relation recipe without that fold, or else without any KEEPHA."""
    names = {"DRUG": DRUG, "DISORDER": DISEASE, "CAUSED": ADVERSE_EFFECT}
    gold = scoring.rename_types(load_corpus("keepha"), names)
    # The model is given spans and types, and finds the denials itself.
    given = [mark_assertions(without_assertions(document), "ja") for document in gold]
    tagged = list(chemextract.load(model, steps="mentions").pipe(one.text for one in gold))
    config = recipe("ja_relations.py", variant)
    config.train = f"ja-notes,{prepared / 'rated_reports.jsonl'}"
    if unseen:
        workdir = prepared / f"without-keepha-{variant}"
        relation_training.train(config, workdir)
        relater = relations.load(store.open_model(workdir))
        given, tagged = relater.relate(given), relater.relate(tagged)
    else:
        others = load_corpora(config.train, config)
        for fold in range(KEEPHA_FOLDS):
            held = slice(fold, None, KEEPHA_FOLDS)
            rest = [document for document in gold if document not in gold[held]]
            relater = train_document_model({**others, "keepha": rest}, {}, config)
            given[held], tagged[held] = relater.relate(given[held]), relater.relate(tagged[held])

    reports = japanese_data.keepha_ids()
    is_report = [Path(document.id).name in reports for document in gold]
    posts = [number for number, flag in enumerate(is_report) if not flag]
    parts = {
        "all": range(len(gold)),
        "case reports": np.flatnonzero(is_report),
        "posts": posts,
        # Every other post was read while settings were chosen.
        "all but the posts that were read": sorted(set(range(len(gold))) - set(posts[::2])),
    }
    for label, part in parts.items():
        truth, related, extracted = ([rows[n] for n in part] for rows in (gold, given, tagged))
        show(f"{label}: links, gold mentions", truth, related, links(lambda m: (m.start, m.end)))
        show(f"{label}: links, raw text", truth, extracted, links(lambda m: (m.start, m.end)))
        if label == "case reports":
            show(f"{label}: pairs of names, gold mentions", truth, related, links(lambda m: m.text))
            show(f"{label}: pairs of names, raw text", truth, extracted, links(lambda m: m.text))
        for kind in (DRUG, DISEASE) if label in ("case reports", "posts") else ():
            show(f"{label}: {kind}", truth, extracted, spans(kind))


def without_assertions(document: Document) -> Document:
    mentions = tuple(dataclasses.replace(m, assertion=None) for m in document.mentions)
    return dataclasses.replace(document, mentions=mentions)


def denials() -> None:
    gold = scored_reports()
    found = [mark_assertions(without_assertions(report), "ja") for report in gold]
    for wanted in ("denied", "suspected"):

        def marked(document: Document, wanted: str = wanted) -> set:
            return {(m.start, m.end) for m in document.mentions if m.assertion == wanted}

        show(wanted, gold, found, marked)


def medtxt(prepared: Path) -> None:
    reports, scored = japanese_data.case_reports(), scored_reports()
    gold: list[Document] = []
    found: list[Document] = []
    for fold in range(FOLDS):
        held, workdir = scored[fold::FOLDS], prepared / "folds" / str(fold)
        rest = workdir.with_suffix(".jsonl")
        formats.write((japanese_data.split_lists(one) for one in reports if one not in held), rest)
        config = recipe("ja.py", str(prepared))
        config.train = config.train.replace(f"{prepared}/reports.jsonl", str(rest))
        tagger_training.train(config, workdir)
        gold += held
        found += chemextract.load(workdir, steps="mentions").pipe(one.text for one in held)
    for kind in (DRUG, DISEASE):
        joined = [japanese_data.join_lists(document) for document in found]
        show(f"{kind}, published labels, found lists joined", gold, joined, spans(kind))
        show(f"{kind}, published labels, output as it is", gold, found, spans(kind))
        split = [japanese_data.split_lists(document) for document in gold]
        show(f"{kind}, published lists cut up", split, found, spans(kind))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("medtxt", "denials", "keepha"))
    parser.add_argument("--model", default="ja", help="the tagger that reads KEEPHA's raw text")
    parser.add_argument("--without_keepha", choices=("document", "ginza"))
    parser.add_argument("--prepared", type=Path, default=Path("build/ja"))
    options = parser.parse_args()
    print("| | Gold | P | R | F1 |\n|---|---|---|---|---|")
    if options.measure == "keepha":
        variant = options.without_keepha or "document"
        keepha(options.model, options.prepared, variant, unseen=bool(options.without_keepha))
    elif options.measure == "denials":
        denials()
    else:
        medtxt(options.prepared)


if __name__ == "__main__":
    main()
