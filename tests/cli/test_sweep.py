import json
import re
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from chemextract import formats
from chemextract.cli.main import main
from chemextract.document import Document, Mention
from chemextract.experiments import sweep
from chemextract.experiments.sweep_figures import widen
from chemextract.experiments.sweep_report import write_report
from chemextract.experiments.sweep_workers import side_by_side
from chemextract.scoring import Score


def labelled(text):
    found = re.finditer("superoxide|urea", text)
    return Document(text, mentions=tuple(Mention(*m.span(), m[0], "Chemical") for m in found))


@pytest.fixture
def run_sweep(tmp_path, capsys):
    corpus = tmp_path / "corpus.jsonl"
    texts = ["Give urea now.", "The superoxide level rose.", "A urea-free diet helped."]
    formats.write(map(labelled, texts), corpus)
    settings = {"train": corpus, "dev": corpus, "epochs": 1, "batch_rows": 2, "row_length": 16}
    settings |= {f"sizes.{name}": 8 for name in ("unit", "character", "character_lstm", "lstm")}
    settings |= {"learning_rate": 0.05, "input_dropout": 0, "output_dropout": 0}

    def run(*args):
        flags = [f"--config.{key}={value}" for key, value in settings.items()]
        status = main(["sweep", f"--workdir={tmp_path}", f"--test={corpus}", *flags, *args])
        return status, *capsys.readouterr()

    return run


def test_a_sweep_trains_reports_and_then_goes_on_from_its_results_alone(
    run_sweep, tmp_path, capsys
):
    args = ("--rows=word", "--vary=min_batches=60")
    status, _, err = run_sweep(*args)
    assert status == 0, err
    name = "word_min_batches=60_seed1"
    record = json.loads((tmp_path / "results" / name / "results.json").read_bytes())
    figures = (record["ceiling"], record["exact"]["f1"], record["widened"]["f1"])
    assert figures == pytest.approx((2 / 3, 2 / 3, 1))
    page = (tmp_path / "report.md").read_text("utf-8")
    assert "| 66.67 | 100.00 |" in page
    assert "superoxide (1/1)" in page

    model = [f"--model={tmp_path / name}", f"--against={tmp_path / name}", "--samples=100"]
    assert main(["evaluate", f"--gold={tmp_path / 'corpus.jsonl'}", *model, "--output=-"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["f1"] == figures["comparison"]["f1"] == record["exact"]["f1"]
    assert figures["unseen_names"]["gold"] == 0

    shutil.rmtree(tmp_path / name)
    assert "0 of 1 runs to do" in run_sweep(*args)[2]
    listing = run_sweep(*args, "--seeds=1,2", "--list")[1].splitlines()
    assert [line.split("\t")[:2] for line in listing] == [["0", "finished"], ["1", "waiting"]]
    status, _, err = run_sweep(*args, "--config.learning_rate=0.1")
    assert (status, "learning_rate" in err) == (2, True)


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--rows=word,bep-8k", "no row 'bep-8k'"),
        ("--vary=learning_rat=1,2", "did you mean"),
        ("--vary=epochs=1,0", "must be above 0"),
        ("--seeds=a", "whole numbers"),
        ("--config.seed=2", "use --seeds"),
        ("--compare=word:symbol", "--compare takes"),
        ("--index=1", "from 0 to 0"),
    ],
)
def test_a_wrong_grid_is_refused_before_any_run(run_sweep, flag, message):
    status, _, err = run_sweep("--rows=word", flag)
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


def test_the_grid_runs_one_seed_of_everything_first_and_names_are_safe_folders():
    runs = sweep.grid(["a", "b"], {"train": ["../x"]}, [1, 2], reseeded=["b"])
    assert [run.name for run in runs] == [
        "a_train=..%2Fx_seed1",
        "b_train=..%2Fx_seed1",
        "b_train=..%2Fx_seed2",
    ]


def test_a_failing_command_does_not_stop_the_others(tmp_path):
    script = "import os, sys; print(os.environ['CUDA_VISIBLE_DEVICES']); sys.exit(int(sys.argv[1]))"
    commands = {tmp_path / f"{n}.txt": [sys.executable, "-c", script, str(n)] for n in (1, 2, 0)}
    statuses = dict(side_by_side(commands, 2, gpus=["4", "5"]))
    assert statuses == {log: int(log.stem) for log in commands}
    assert [log.read_text("utf-8").strip() for log in commands][:2] == ["4", "5"]


def test_gold_is_widened_to_the_units_that_it_touches():
    spans = [(0, 4), (5, 9), (10, 14), (15, 15)]
    text = "urea urea-urea ab"
    gold = [Document(text, mentions=tuple(Mention(a, b, text[a:b], "X") for a, b in spans))]
    units = SimpleNamespace(starts=[0, 5, 15], ends=[4, 14, 17], documents=np.array([0]))
    [widened], ceiling = widen(gold, units)
    assert {(m.start, m.end) for m in widened.mentions} == {(0, 4), (5, 14), (15, 15)}
    assert ceiling == 1 / 4


def record_with(correct):
    scores = [Score(1, 1, 1)] * correct + [Score(0, 1, 1)] * (50 - correct)
    spans = sum(scores, Score()).as_dict() | {"documents": sweep.pack_scores(scores)}
    sizes = {"vocabulary": 900, "wanted_vocabulary": 1000, "units_per_word": 1, "names": {}}
    return sizes | {"ceiling": 1, "unseen_recall": 0, "exact": spans, "widened": spans}


@pytest.mark.parametrize(
    ("first", "verdict"), [((45, 46, 47), "a is better"), ((10, 49, 50), "within noise")]
)
def test_the_report_weighs_seeds_names_what_is_missing_and_keeps_prose(tmp_path, first, verdict):
    counts = {"a": first, "b": (20, 21, 22)}
    records = {
        sweep.Run(row, (), seed): record_with(correct)
        for row in counts
        for seed, correct in enumerate(counts[row])
    } | {sweep.Run("c", (), 1): None}
    path = tmp_path / "page.md"
    path.write_text("# Mine\n", "utf-8")
    write_report(path, dict.fromkeys(records), [])
    path.write_text(path.read_text("utf-8") + "My ending.\n", "utf-8")
    write_report(path, records, [("a", "b")])
    page = path.read_text("utf-8")
    assert page.startswith("# Mine\n") and page.endswith("My ending.\n")
    assert page.count("## Results") == 1
    assert f"offsets is {2 * sum(first) / 3:.2f}, by `a`." in page
    for expected in ("**Not yet run:** `c` (seed 1).", "42.00 ± 2.00", "stopped at 900", verdict):
        assert expected in page
