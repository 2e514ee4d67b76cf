"""Scores predictions, or a model, against labelled documents.

usage: chemextract evaluate --gold=PATH [--predicted=PATH | --model=en|ja|DIR ...]

A mention is right when its character offsets and its type are. Links and relations are scored
where both sides have them. Without --predicted or --model, the shipped model is scored.
"""

import dataclasses
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from absl import flags

from chemextract import formats, pipeline, scoring, store
from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.experiments import evaluation
from chemextract.experiments.corpora import corpus_names, load_corpus
from chemextract.experiments.evaluation_text import MISTAKE_COLUMNS, describe, mistake_rows
from chemextract.formats.escaping import printable
from chemextract.formats.output import open_output
from chemextract.formats.spreadsheet import Table, write_tables
from chemextract.runner.inputs import list_inputs, refuse_overwriting
from chemextract.text.script import language_of

FLAGS = flags.FLAGS


def define_flags() -> None:
    flags.DEFINE_string("gold", None, "Labelled documents: a path, or a name like chemdner:test.")
    flags.DEFINE_string("predicted", None, "Predictions on the same texts, in any format.")
    flags.DEFINE_multi_string("model", [], "en, ja or a model's folder, to run on the gold texts.")
    flags.DEFINE_list(
        "steps",
        None,
        "Of mentions, links and relations, those to score; by default all that the gold allows. "
        "Without mentions, a model is given the gold ones.",
    )
    flags.DEFINE_list("types", [], "The mention types to score; by default all the gold's.")
    flags.DEFINE_list("merge", [], "Types to count as another, on both sides: Drug:Chemical.")
    flags.DEFINE_string("against", None, "A second model or predictions, for a paired bootstrap.")
    flags.DEFINE_integer("samples", 10_000, "Resamplings in the bootstrap.", lower_bound=100)
    flags.DEFINE_string("train", None, "The training corpus, to score unseen names in --predicted.")
    flags.DEFINE_string("retired_ids", None, "A table of old and new ids, which count as equal.")
    flags.DEFINE_float("mention_threshold", None, "The lowest score of a model's mention to count.")
    flags.DEFINE_float("relation_threshold", None, "The same for a relation.")
    flags.DEFINE_string("errors", None, "Lists the mention errors in this .csv, .tsv or .xlsx.")
    flags.DEFINE_string("output", None, "Writes the figures to this JSON file; - prints them so.")
    flags.DEFINE_float("min_f1", None, "Exit with 1 if the mention F1 (0 to 1) is lower.", 0, 1)
    flags.DEFINE_string("encoding", None, "The files' encoding, if it is not recognised.")
    flags.DEFINE_string("data_dir", "", "Where the named corpora are, if not $CHEMEXTRACT_DATA.")


def run(args: list[str]) -> int:
    _check_flags(args)
    gold = _read(FLAGS.gold)
    if not any(document.mentions for document in gold):
        raise UsageError(f"{FLAGS.gold}: there are no labelled mentions here; check --gold.")
    criteria = dataclasses.replace(
        evaluation.criteria_for(FLAGS.gold, _merges(), FLAGS.retired_ids, FLAGS.data_dir),
        steps=FLAGS.steps or evaluation.labelled_steps(gold),
        types=FLAGS.types,
        language=language_of(" ".join(document.text[:1000] for document in gold[:100])),
    )
    predicted, criteria, notes = _predictions(gold, FLAGS.predicted, FLAGS.model, criteria)
    if FLAGS.train:
        corpora = (_read(name) for name in corpus_names(FLAGS.train))
        names = (m.text for corpus in corpora for document in corpus for m in document.mentions)
        criteria = dataclasses.replace(criteria, seen_names=scoring.name_hashes(names))
    truth, guess, type_notes = evaluation.comparable(gold, predicted, criteria)
    results = evaluation.evaluate(truth, guess, criteria)
    if FLAGS.against:
        is_model = FLAGS.against in store.shipped_names() or (
            Path(FLAGS.against).expanduser().joinpath(store.MANIFEST).is_file()
        )
        path, models = (None, [FLAGS.against]) if is_model else (FLAGS.against, [])
        only_mentions = dataclasses.replace(criteria, steps=["mentions"])
        other, _, other_notes = _predictions(gold, path, models, only_mentions)
        _, other, _ = evaluation.comparable(gold, other, criteria)
        comparison = evaluation.compare(truth, guess, other, FLAGS.samples)
        results["comparison"] = {"against": FLAGS.against} | comparison
        notes += other_notes
    results["notes"] = notes + type_notes

    as_json = json.dumps(results, indent=1)
    print(as_json if FLAGS.output == "-" else printable(describe(results)))
    if FLAGS.output not in (None, "-"):
        with open_output(Path(FLAGS.output).expanduser()) as stream:
            stream.write(as_json.encode() + b"\n")
    if FLAGS.errors:
        table = Table(MISTAKE_COLUMNS, mistake_rows(scoring.list_mistakes(truth, guess)))
        write_tables(Path(FLAGS.errors).expanduser(), {"errors": table})
    if FLAGS.min_f1 and results["f1"] < FLAGS.min_f1:
        print(f"chemextract: F1 is {results['f1']:.4f}, below {FLAGS.min_f1}.", file=sys.stderr)
        return 1
    return 0


def _check_flags(args: list[str]) -> None:
    if args or not FLAGS.gold:
        raise UsageError("name the files by flag: evaluate --gold=PATH --predicted=PATH.")
    thresholds = (FLAGS.mention_threshold, FLAGS.relation_threshold)
    if FLAGS.predicted and (FLAGS.model or thresholds != (None, None)):
        raise UsageError("--predicted is scored as it is; leave out --model and the thresholds.")
    pipeline.Settings(steps=tuple(FLAGS.steps or ()))
    if FLAGS.steps and "mentions" not in FLAGS.steps and (FLAGS.against or FLAGS.min_f1):
        raise UsageError("--against and --min_f1 concern mentions; add mentions to --steps.")
    if FLAGS.errors and Path(FLAGS.errors).suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise UsageError(f"--errors={FLAGS.errors}: give a name ending in .csv, .tsv or .xlsx.")
    named = [FLAGS.gold, FLAGS.predicted, FLAGS.against, FLAGS.retired_ids]
    named += corpus_names(FLAGS.train or "")
    paths = [os.path.expanduser(name) for name in named if name]
    outputs = [Path(name).expanduser() for name in (FLAGS.output, FLAGS.errors) if name]
    refuse_overwriting(outputs, list_inputs(paths, lambda error: None))


def _merges() -> dict[str, str]:
    pairs = [text.replace("=", ":").split(":") for text in FLAGS.merge]
    if any(len(pair) != 2 or not all(pair) for pair in pairs):
        raise UsageError("--merge takes pairs of types, as in --merge=Drug:Chemical.")
    return dict(pairs)


def _read(name: str) -> list[Document]:
    path = os.path.expanduser(name)
    if name == "-" or os.path.exists(path):
        return list(formats.read(path, encoding=FLAGS.encoding))
    return load_corpus(name, FLAGS.data_dir)


def _predictions(
    gold: Sequence[Document], path: str | None, models: Sequence[str], criteria: evaluation.Criteria
) -> tuple[list[Document], evaluation.Criteria, list[str]]:
    """The predictions, the criteria narrowed to what their source can give, and notes."""
    seen: np.ndarray | None = None
    if path:
        predicted, notes = scoring.align(gold, _read(path), path)
        offered = ["mentions", *evaluation.labelled_steps(predicted)]
        steps = [step for step in criteria.steps if FLAGS.steps or step in offered]
    else:
        steps, notes = list(criteria.steps), []
        extractor = pipeline.load(
            *models,
            steps=steps,
            mention_threshold=FLAGS.mention_threshold,
            relation_threshold=FLAGS.relation_threshold,
        )
        predicted = list(extractor.pipe(evaluation.model_input(gold, criteria)))
        if tagger := extractor.model_with("tagger", criteria.language):
            seen = tagger.read("tagger", "seen_names.npz")["hashes"]
    return predicted, dataclasses.replace(criteria, steps=steps, seen_names=seen), notes
