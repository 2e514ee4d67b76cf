import json
import os
import random
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

from chemextract import store
from chemextract.cli.main import main
from chemextract.document import Document
from chemextract.experiments import tagger_training
from chemextract.experiments.shipping import copy_part
from chemextract.tagger.predict import Tagger
from chemextract.tagger.spec import load_tagger

NAMES = {
    "Chemical": ["urea", "nitric oxide", "5-fluorouracil", "ethanol", "zinc"],
    "Organ": ["liver", "left kidney", "heart"],
}
TINY = [
    f"--config.{setting}"
    for setting in (
        "sizes.unit=8", "sizes.character=4", "sizes.character_lstm=8", "sizes.lstm=16", "epochs=3",
        "batch_rows=4", "row_length=32", "learning_rate=0.04", "input_dropout=0.1",
        "min_batches=150", "unknown_weight=1", "output_dropout=0.1",
    )
]  # fmt: skip


def write_corpus(path, names):
    rng = random.Random(0)
    with path.open("w") as stream:
        for _ in range(40):
            text, mentions = rng.choice(["We gave ", "Then ", "Rats got "]), []
            for label in rng.sample(sorted(names), 2):
                name = rng.choice(names[label])
                mentions.append({"start": len(text), "end": len(text + name), "type": label})
                text += name + rng.choice([" and ", " near the ", ", not "])
            print(json.dumps({"text": text + "more.", "mentions": mentions}), file=stream)
    return path


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "corpus.jsonl", NAMES)


def arguments(corpus, workdir, *more):
    return ["train", f"--config.train={corpus}", f"--workdir={workdir}", *TINY, *more]


def start(*args, **environment):
    command = [sys.executable, "-m", "chemextract", *arguments(*args)]
    return subprocess.Popen(command, env={**os.environ, "JAX_PLATFORMS": "cpu", **environment})


@pytest.fixture(scope="module")
def trained(corpus, tmp_path_factory):
    workdir = tmp_path_factory.mktemp("run")
    assert main(arguments(corpus, workdir)) == 0
    return workdir


def weights(workdir):
    arrays = load_tagger(store.open_model(workdir))[1]
    return np.concatenate([arrays[name].ravel() for name in sorted(arrays)])


def found(workdir, text):
    [document] = Tagger.load(store.open_model(workdir)).tag([Document(text)])
    return [(mention.text, mention.type) for mention in document.mentions]


def test_a_tiny_model_learns_a_tiny_corpus_with_its_own_types(trained):
    expected = [("nitric oxide", "Chemical"), ("left kidney", "Organ")]
    assert found(trained, "Rats got nitric oxide and left kidney near the more.") == expected
    metrics = [json.loads(line) for line in (trained / "metrics.jsonl").read_text().splitlines()]
    assert [record["epoch"] for record in metrics] == [1, 2, 3]
    assert max(record["dev_f1"] for record in metrics) == 1


def test_weights_load_in_the_precision_that_training_needs(trained):
    assert {w.dtype.name for w in load_tagger(store.open_model(trained))[1].values()} == {"float32"}


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(corpus, trained, tmp_path):
    run = start(corpus, tmp_path)
    while run.poll() is None and not (tmp_path / "metrics.jsonl").exists():
        time.sleep(0.002)
    run.kill()
    run.wait()
    assert len((tmp_path / "metrics.jsonl").read_text().splitlines()) < 3
    # What a kill in the middle of saving leaves behind.
    (tmp_path / "checkpoints/epochs/3.orbax-checkpoint-tmp").mkdir(exist_ok=True)
    (tmp_path / "tagger").mkdir(exist_ok=True)
    (tmp_path / "tagger/weights.npz").write_bytes(b"")
    assert main(arguments(corpus, tmp_path)) == 0
    np.testing.assert_array_equal(weights(tmp_path), weights(trained))


def test_two_devices_give_the_weights_of_one(corpus, trained, tmp_path):
    assert start(corpus, tmp_path, JAX_NUM_CPU_DEVICES="2").wait(300) == 0
    np.testing.assert_allclose(weights(tmp_path), weights(trained), atol=2e-3)


@pytest.mark.skipif(sys.platform != "linux", reason="JAX's CPU collectives are built for Linux")
def test_two_processes_give_the_weights_of_one(corpus, trained, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    hosts = (
        f"--config.distributed.coordinator=127.0.0.1:{port}",
        "--config.distributed.processes=2",
    )
    runs = [start(corpus, tmp_path, *hosts, f"--config.distributed.process={n}") for n in range(2)]
    try:
        assert [run.wait(300) for run in runs] == [0, 0]
    finally:
        for run in runs:
            run.kill()
    np.testing.assert_allclose(weights(tmp_path), weights(trained), atol=2e-3)


def test_fine_tuning_keeps_what_was_learned_and_adds_a_type(trained, tmp_path):
    # "nitric oxide" is in the first corpus only.
    names = {"Chemical": ["urea", "oleic acid", "5-fluorouracil"], "Plant": ["oak", "fern"]}
    corpus = write_corpus(tmp_path / "plants.jsonl", names)
    tuning = (f"--config.init_from={trained}", "--config.learning_rate=0.005", "--config.dev=")
    assert main(arguments(corpus, tmp_path / "run", *tuning)) == 0
    expected = [("nitric oxide", "Chemical"), ("fern", "Plant")]
    assert found(tmp_path / "run", "We gave nitric oxide and fern and more.") == expected


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--config.epochs=4", "was started with config.epochs=3"),
        ("--config.learning_rat=1", "learning_rate"),
        ("--config.sizes.lstm=15", "must be even"),
        ("--config.train=absent.jsonl", "absent.jsonl: no such file"),
    ],
)
def test_a_wrong_setting_is_one_line(corpus, trained, capsys, flag, message):
    assert main(arguments(corpus, trained, flag)) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_model_in_the_workdir_is_never_overwritten(corpus, trained, tmp_path, capsys):
    copy_part(trained, "tagger", tmp_path)
    assert main(arguments(corpus, tmp_path)) == 2
    assert "would be overwritten" in capsys.readouterr().err
    np.testing.assert_array_equal(weights(tmp_path), weights(trained))


@pytest.mark.parametrize("flag", ["--config.init_from=enn", "--config.name_lists=absent.txt"])
def test_a_mistyped_input_leaves_the_workdir_free(corpus, tmp_path, flag):
    assert main(arguments(corpus, tmp_path, flag)) == 2
    assert not list(tmp_path.iterdir())


def test_a_development_set_with_other_labels_is_refused(corpus, tmp_path, capsys):
    dev = write_corpus(tmp_path / "dev.jsonl", {"CHEM": ["urea"], "ORG": ["liver"]})
    assert main(arguments(corpus, tmp_path / "run", f"--config.dev={dev}")) == 2
    assert "none of those trained (Chemical, Organ)" in capsys.readouterr().err


def test_the_best_epoch_is_kept_and_not_the_last(corpus, tmp_path, monkeypatch):
    scored, scores = [], iter([0.5, 0.9, 0.7])

    def development_scores(spec, epoch_weights, dev):
        scored.append(np.concatenate([epoch_weights[k].ravel() for k in sorted(epoch_weights)]))
        return {"dev_f1": next(scores)}

    monkeypatch.setattr(tagger_training, "development_scores", development_scores)
    assert main(arguments(corpus, tmp_path)) == 0
    np.testing.assert_array_equal(weights(tmp_path), scored[1].astype(np.float16))


def test_listed_names_are_found_with_the_options_of_the_shipped_recipe(corpus, tmp_path):
    names = tmp_path / "names.txt"
    names.write_text("\n".join(a + b for a in ("bor", "xen", "arg", "rad") for b in ("on", "ane")))
    options = (
        "optimiser=muon", "document_evidence=true", f"name_lists={names}", "swap_rate=1",
        f"swaps=[('Compound', {str(names)!r})]", "head_types=[('Body', '')]",
        "labels=[('', 'Chemical', 'Compound'), ('', 'Organ', 'Body')]",
    )  # fmt: skip
    assert main(arguments(corpus, tmp_path / "run", *(f"--config.{o}" for o in options))) == 0
    assert found(tmp_path / "run", "Then liver and xenon and more.") == [("xenon", "Compound")]
    assert load_tagger(store.open_model(tmp_path / "run"))[0].heads[1].evidence
