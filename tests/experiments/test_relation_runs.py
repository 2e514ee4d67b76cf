"""crossval, train and extract, on a small corpus with its own labels."""

import importlib.util
import json
from dataclasses import replace

import numpy as np
import pytest

from chemextract import formats
from chemextract.cli.main import main
from chemextract.experiments import relation_corpus
from chemextract.experiments.note_markup import parse_note
from chemextract.experiments.relation_config import default_config

needs_parser = pytest.mark.skipif(
    not importlib.util.find_spec("en_core_web_sm"), reason="en_core_web_sm is not installed"
)
PATTERNS = (
    "{{{0}|a}} caused [{1}|a].",
    "{{{0}}} cured the [{1}].",
    "{{{0}|a}} was given. Then [{1}|a] followed.",
    "She had [{1}]. So {{{0}}} was given.",
)
LABELS = [
    "--config.labels.drug=Med",
    "--config.labels.effect=Sign",
    "--config.labels.relation=Harm",
]


def notes(drugs, effects):
    written = [pattern.format(d, e) for d in drugs for e in effects for pattern in PATTERNS]
    return [parse_note(markup, str(number)) for number, markup in enumerate(written)]


def in_own_labels(note):
    types = {"Drug": "Med", "Disease": "Sign"}
    mentions = tuple(replace(mention, type=types[mention.type]) for mention in note.mentions)
    relations = tuple(replace(relation, type="Harm") for relation in note.relations)
    return replace(note, mentions=mentions, relations=relations)


@pytest.fixture
def corpus(tmp_path):
    labelled = notes(["Aspirin", "Heparin", "Insulin"], ["rash", "fever", "cough", "pain", "gout"])
    formats.write(map(in_own_labels, labelled), tmp_path / "corpus.jsonl")
    return tmp_path / "corpus.jsonl"


@needs_parser
def test_crossval_follows_the_protocol_and_resumes(corpus, tmp_path, monkeypatch):
    command = ["crossval", "--config=s-path", f"--config.corpus={corpus}", *LABELS]
    command.append(f"--workdir={tmp_path / 'run'}")
    assert main(command) == 0
    results = json.loads((tmp_path / "run/results.json").read_bytes())
    assert results["precision"] == results["recall"] == results["f1"] == 1
    assert [(fold["predicted"], fold["gold"]) for fold in results["folds"]] == [(6, 6)] * 5
    assert [part["pairs"] for part in results["by_distance"].values()] == [30, 30]

    monkeypatch.setattr("chemextract.relations.classifiers.fit", None)
    monkeypatch.setattr("chemextract.relations.parsers._parse", None)
    assert main(command) == 0
    assert json.loads((tmp_path / "run/results.json").read_bytes()) == results
    assert main([*command, "--config.max_distance=2"]) == 2


@pytest.mark.parametrize("variant", [pytest.param("ab-path2", marks=needs_parser), "document"])
def test_a_trained_model_relates_new_names_and_writes_no_parse(variant, corpus, tmp_path):
    model, given, output = tmp_path / "model", tmp_path / "new.jsonl", tmp_path / "out.jsonl"
    flags = [f"--config.train={corpus}", f"--config.dev={corpus}", f"--workdir={model}", *LABELS]
    assert main(["train", f"--config=relations:{variant}", *flags]) == 0
    assert json.loads((model / "results.json").read_bytes())["dev"][str(corpus)]["f1"] > 0.9

    new, files = notes(["Codeine"], ["nausea"]), sorted(model.rglob("*"))
    formats.write([replace(in_own_labels(note), relations=()) for note in new], given)
    flags = ["--steps=relations", f"--model={model}", f"--output={output}"]
    assert main(["extract", str(given), *flags]) == 0
    assert [len(note.relations) for note in formats.read(output)] == [1, 0, 1, 0]
    assert sorted(model.rglob("*")) == files


def test_labels_that_do_not_fit_are_listed_before_the_workdir_is_claimed(corpus, tmp_path, capsys):
    assert main(["crossval", f"--config.corpus={corpus}", f"--workdir={tmp_path / 'run'}"]) == 2
    assert "has: Med, Sign); name yours with --config.labels.drug=" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_copies_of_a_document_share_a_fold():
    documents = notes(["Aspirin"], ["rash", "fever", "cough"]) * 2
    folds = relation_corpus.assign_folds(documents, default_config())
    assert folds[:12].tolist() == folds[12:].tolist()
    assert set(folds[[bool(document.relations) for document in documents]]) == set(range(5))


def test_as_many_pairs_pass_as_the_rate_predicts_even_among_ties():
    scores = np.array([0.1, 0.9, 0.5, 0.5, 0.5])
    assert relation_corpus.passing(scores, 0.4).tolist() == [False, True, True, False, False]
