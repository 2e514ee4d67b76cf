"""Trains and scores a grid of taggers, and writes a table and a plot of the results.

usage: chemextract sweep --rows=symbol,bpe-16k [--seeds=1,2,3] [--vary=learning_rate=0.004,0.008]
                         [--config=FILE.py] [--config.KEY=VALUE] [--workers=N] --workdir=DIR

Run it again to go on: finished runs are skipped, and unfinished ones resume.
"""

import sys
from pathlib import Path

from absl import flags
from absl.testing import flagsaver
from ml_collections import ConfigDict

from chemextract.cli import config_flag
from chemextract.errors import UsageError
from chemextract.experiments import sweep
from chemextract.experiments.corpora import load_corpus
from chemextract.experiments.sweep_report import write_report
from chemextract.experiments.sweep_workers import side_by_side
from chemextract.experiments.tagger_config import check_config, default_config

FLAGS = flags.FLAGS
_PASSED_ON = ("config", "workdir", "rows", "vary", "seeds", "reseeded", "test", "results")


def define_flags() -> None:
    config_flag.define_flags()
    flags.DEFINE_list("rows", [], "Variants of the config, in the order in which to run them.")
    flags.DEFINE_multi_string("vary", [], "A setting and the values to try: sizes.lstm=100,200.")
    flags.DEFINE_list("seeds", ["1"], "Seeds. Every run of one starts before any of the next.")
    flags.DEFINE_list("reseeded", [], "The rows that get more than the first seed, if not all.")
    flags.DEFINE_list("compare", [], "Pairs of the table's rows to test: bpe-16k:symbol.")
    flags.DEFINE_string("test", "chemdner:test", "The corpus to score on, by name or path.")
    flags.DEFINE_string("results", None, "Where runs' figures are kept, if not WORKDIR/results.")
    flags.DEFINE_string("report", None, "The page to write, if not WORKDIR/report.md.")
    flags.DEFINE_integer("workers", None, "Runs at a time; else 1, or one a GPU.", lower_bound=1)
    flags.DEFINE_list("gpus", [], "The GPUs to share among the workers: 0,1.")
    flags.DEFINE_integer("index", None, "Does only this run of the list.", lower_bound=0)
    flags.DEFINE_bool("list", False, "Lists the runs and writes the report, but trains nothing.")


def run(args: list[str]) -> int:
    if args or not FLAGS.rows:
        raise UsageError("name the rows by flag: sweep --rows=symbol,bpe-16k --workdir=DIR.")
    workdir = config_flag.workdir()
    results = Path(FLAGS.results).expanduser() if FLAGS.results else workdir / "results"
    report = Path(FLAGS.report).expanduser() if FLAGS.report else workdir / "report.md"
    configs = {one: _config(one) for one in _grid()}
    runs, pairs = list(configs), _pairs({one.label for one in configs})
    # A path would put the name of someone's home folder into results that are shared.
    test = Path(FLAGS.test).name

    def read_records() -> dict[sweep.Run, sweep.Record | None]:
        return {one: sweep.read_record(results, one, configs[one], test) for one in runs}

    records = read_records()
    if FLAGS.index is not None:
        if FLAGS.index >= len(runs):
            raise UsageError(f"--index={FLAGS.index}: the runs go from 0 to {len(runs) - 1}.")
        if not records[one := runs[FLAGS.index]]:
            record = _train_and_score(configs[one], workdir / one.name)
            sweep.write_record(results, one, configs[one], {"test": test} | record)
        return 0

    write_report(report, records, pairs)
    if FLAGS.list:
        for index, one in enumerate(runs):
            print(index, "finished" if records[one] else "waiting", one.name, sep="\t")
        return 0
    commands = {
        workdir / one.name / "log.txt": _command(index)
        for index, one in enumerate(runs)
        if not records[one]
    }
    print(f"{len(commands)} of {len(runs)} runs to do; the report is {report}.", file=sys.stderr)
    failed = False
    for log, status in side_by_side(commands, FLAGS.workers or len(FLAGS.gpus) or 1, FLAGS.gpus):
        if status:
            failed = True
            last = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            print(f"{log}: the run ended with status {status}. {last}", file=sys.stderr)
        else:
            print(f"{log.parent.name}: finished.", file=sys.stderr)
            write_report(report, read_records(), pairs)
    return int(failed)


def _grid() -> list[sweep.Run]:
    varied = {}
    for text in FLAGS.vary:
        key, _, values = text.removeprefix("config.").partition("=")
        if not values or key == "seed":
            raise UsageError(f"--vary={text}: give KEY=VALUE,VALUE; for seeds, use --seeds.")
        varied[key] = [value.strip() for value in values.split(",")]
    if not FLAGS.seeds or not all(seed.isdecimal() for seed in FLAGS.seeds):
        raise UsageError("--seeds takes whole numbers, as in --seeds=1,2,3.")
    if strangers := set(FLAGS.reseeded) - set(FLAGS.rows):
        raise UsageError(f"--reseeded: {min(strangers)} is not among --rows.")
    if any(text.startswith("seed=") for text in FLAGS["config.KEY"].value or ()):
        raise UsageError("--config.seed: a sweep sets each run's seed; use --seeds.")
    return sweep.grid(FLAGS.rows, varied, list(map(int, FLAGS.seeds)), FLAGS.reseeded)


def _pairs(labels: set[str]) -> list[tuple[str, str]]:
    pairs = [(first, second) for first, _, second in (x.partition(":") for x in FLAGS.compare)]
    if not all(labels.issuperset(pair) for pair in pairs):
        raise UsageError(f"--compare takes A:B, both from: {', '.join(sorted(labels))}.")
    return pairs


def _config(one: sweep.Run) -> ConfigDict:
    file = FLAGS.config
    with flagsaver.flagsaver(config=f"{file or 'tagger'}:{one.row}"):
        config = config_flag.load_config({"tagger": default_config})
    if config.get("task") != "tagger":
        raise UsageError(f"--config={file}: a sweep trains taggers; give a tagger's config.")
    for key, text in (*one.overrides, ("seed", str(one.seed))):
        config_flag.override(config, key, text)
    check_config(config)
    return config


def _command(index: int) -> list[str]:
    given = [line for name in _PASSED_ON for line in FLAGS[name].serialize().splitlines()]
    given += [f"--config.{text}" for text in FLAGS["config.KEY"].value or ()]
    return [sys.executable, "-P", "-m", "chemextract", "sweep", *given, f"--index={index}"]


def _train_and_score(config: ConfigDict, workdir: Path) -> sweep.Record:
    from chemextract.experiments.sweep_figures import measure
    from chemextract.experiments.tagger_training import train

    # Read first, so that a wrong path costs no training.
    gold = load_corpus(FLAGS.test, config.data_dir)
    if not any(document.mentions for document in gold):
        raise UsageError(f"--test={FLAGS.test}: there are no labelled mentions here.")
    kept = [epoch for epoch in train(config, workdir) if epoch["best"]][-1]
    return {
        "epoch": kept["epoch"],
        "dev_f1": kept.get("dev_f1"),
        "wanted_vocabulary": 0 if config.subwords.path else config.subwords.size,
    } | measure(workdir, gold)
