"""Measures the tables of Miura et al. (2011) on public corpora, for docs/relation-study.md.

python launch/relation_tables.py WORKDIR [CORPUS ...]

Writes tables.md and precision_recall.svg into WORKDIR. Run it again to resume. It needs the
syntax, ja and plots extras, and the public data under CHEMEXTRACT_DATA.
"""

import argparse
import functools
import json
import statistics
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from chemextract.errors import ChemextractError
from chemextract.experiments.crossval import crossval
from chemextract.experiments.relation_config import default_config

CORPORA = {
    "BC5CDR": "bc5cdr:train,bc5cdr:dev",
    "PHAEDRA": "phaedra:train,phaedra:dev",
    "KEEPHA": "keepha",
}
SETS = {"basic": "BASIC", "s-path": "+S.PATH", "ab-path": "+AB.PATH", "ab-path2": "+AB.PATH2"}
# Precision, recall, F; F in one sentence, in adjacent ones, and in one when trained on those only.
PAPER = {
    "basic": (0.2792, 0.2699, 0.2703, 0.3447, 0.1776, 0.3173),
    "s-path": (0.3219, 0.3138, 0.3129, 0.3978, 0.2037, 0.3802),
    "ab-path": (0.3455, 0.3338, 0.3346, 0.4360, 0.2021, 0.3753),
    "ab-path2": (0.3763, 0.3716, 0.3682, 0.4686, 0.2252, 0.4127),
}
# Features, greatest sentence distance (-1 is any) and classifier.
FUTURE = (
    ("ab-path2", 1, "svm"),
    ("arguments", 1, "svm"),
    ("ab-path2", 2, "svm"),
    ("ab-path2", 1, "logistic"),
    ("arguments", 1, "logistic"),
    ("ab-path2", -1, "logistic"),
)
SAME, ADJACENT, FURTHER = "same sentence", "adjacent sentences", "further apart"

Results = dict[str, Any]
Run = Callable[..., Results]


def run(workdir: Path, corpus: str, features: str, distance: int = 1, kind: str = "svm") -> Results:
    """One cross-validation. All tables that need it share it, and all runs share their parses."""
    folder = workdir / f"{corpus}-{features}-{distance if distance >= 0 else 'any'}-{kind}".lower()
    if (folder / "results.json").exists():
        return json.loads((folder / "results.json").read_bytes())
    print(folder.name, file=sys.stderr, flush=True)
    config = default_config(features)
    config.corpus, config.max_distance, config.classifier = CORPORA[corpus], distance, kind
    config.parse_cache = str(workdir / "parses")
    return crossval(config, folder)


def f_score(results: Results, part: str | None = None) -> str:
    row = results["by_distance"].get(part) if part else results
    return f"{row['f1']:.3f} ± {row['spread']['f1']:.3f}" if row else ""


def gain(better: Results, worse: Results) -> str:
    """Runs share their folds, so each fold gives a paired difference."""
    steps = [a["f1"] - b["f1"] for a, b in zip(better["folds"], worse["folds"], strict=True)]
    return f"{statistics.mean(steps):+.3f} ({sum(step > 0 for step in steps)} of {len(steps)})"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def table_3(runs: dict[str, Run]) -> Iterator[Sequence[str]]:
    for features, name in SETS.items():
        yield "Paper", name, *(f"{value:.3f}" for value in PAPER[features][:3]), ""
    for corpus, measure in runs.items():
        for features, name in (SETS | {"names": "control: BASIC + names"}).items():
            results = measure(features)
            over_basic = "" if features == "basic" else gain(results, measure("basic"))
            precision, recall = f"{results['precision']:.3f}", f"{results['recall']:.3f}"
            yield corpus, name, precision, recall, f_score(results), over_basic


def table_4(runs: dict[str, Run]) -> Iterator[Sequence[str]]:
    for features, name in SETS.items():
        yield "Paper", name, *(f"{value:.3f}" for value in PAPER[features][3:5])
    for corpus, measure in runs.items():
        for features, name in SETS.items():
            yield corpus, name, *(f_score(measure(features), part) for part in (SAME, ADJACENT))


def table_5(runs: dict[str, Run]) -> Iterator[Sequence[str]]:
    for features, name in SETS.items():
        both, alone = PAPER[features][3], PAPER[features][5]
        yield "Paper", name, f"{alone:.3f}", f"{both:.3f}", f"{both - alone:+.3f}"
    for corpus, measure in runs.items():
        for features, name in SETS.items():
            same, joint = measure(features, 0), measure(features)["by_distance"][SAME]
            yield corpus, name, f_score(same), f_score(joint), gain(joint, same)


def future_work(runs: dict[str, Run]) -> Iterator[Sequence[str]]:
    for corpus, measure in runs.items():
        everywhere = measure("ab-path2", -1, "logistic")["folds"]
        for features, distance, kind in FUTURE:
            results = measure(features, distance, kind)
            overall = statistics.mean(
                2 * fold["correct"] / (fold["predicted"] + whole["gold"])
                for fold, whole in zip(results["folds"], everywhere, strict=True)
            )
            yield (
                corpus,
                SETS.get(features, "+AB.PATH2 + arguments"),
                kind,
                str(distance) if distance >= 0 else "any",
                f"{results['pairs']:,} / {results['positives']:,}",
                f_score(results),
                f_score(results, FURTHER),
                f"{overall:.3f}",
            )


def plot(runs: dict[str, Run], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3.4 * len(runs), 3.4), layout="constrained")
    panels = figure.subplots(1, len(runs), sharey=True, squeeze=False)[0]
    for panel, (corpus, measure) in zip(panels, runs.items(), strict=True):
        for (features, name), style in zip(SETS.items(), (":", "-.", "--", "-"), strict=True):
            curve = measure(features)["curve"]
            panel.plot(curve["recall"], curve["precision"], style, label=name)
        results = measure("basic")
        panel.axhline(results["positives"] / results["pairs"], color="0.7", lw=1, label="chance")
        panel.set(title=corpus, xlabel="Recall", xlim=(0, 1), ylim=(0, 1))
    panels[0].set_ylabel("Precision")
    panels[0].legend(frameon=False, fontsize="small", loc="upper right")
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workdir", type=Path)
    parser.add_argument("corpora", nargs="*", default=list(CORPORA), help=", ".join(CORPORA))
    args = parser.parse_args()
    if unknown := set(args.corpora) - set(CORPORA):
        parser.error(f"no corpus {unknown.pop()}; choose among {', '.join(CORPORA)}")
    runs = {corpus: functools.partial(run, args.workdir, corpus) for corpus in args.corpora}
    # With under 50 relations, KEEPHA cannot be split any further.
    large = {corpus: measure for corpus, measure in runs.items() if corpus != "KEEPHA"}
    start = ("Corpus", "Features")
    future = ("Classifier", "Distance", "Pairs / related", "F", "F, 2 or more apart", "F, all gold")
    tables = [
        table("Table 3", (*start, "Precision", "Recall", "F", "Over BASIC"), table_3(runs)),
        table("Table 4", (*start, "F, same sentence", "F, adjacent"), table_4(large)),
        table("Table 5", (*start, "Same only", "Same and adjacent", "Gain"), table_5(large)),
        table("Future work", (*start, *future), future_work(runs)),
    ]
    (args.workdir / "tables.md").write_text("\n".join(tables), encoding="utf-8")
    plot(runs, args.workdir / "precision_recall.svg")
    print(args.workdir / "tables.md")


if __name__ == "__main__":
    try:
        main()
    except ChemextractError as error:
        sys.exit(f"relation_tables: {error}")
