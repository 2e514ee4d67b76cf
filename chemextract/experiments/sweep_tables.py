"""A sweep's results as Markdown."""

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence

from scipy import stats

from chemextract.experiments.subword_paper import PAPER_F1, SEEN_NAMES, UNSEEN_NAMES
from chemextract.experiments.sweep import Record, Run, unpack_scores
from chemextract.scoring import Score, paired_bootstrap

# The finished runs of each label; a label that has none is still listed.
Groups = Mapping[str, Sequence[Record]]

_SPANS = {"exact": "offsets", "widened": "widened"}


def group_records(records: Mapping[Run, Record | None]) -> Groups:
    """The paper's rows first, in its order."""
    order = {row: place for place, row in enumerate(PAPER_F1)}
    groups: dict[str, list[Record]] = {}
    for run in sorted(records, key=lambda run: order.get(run.row, len(order))):
        groups.setdefault(run.label, []).extend(filter(None, [records[run]]))
    return groups


def f1_points(records: Sequence[Record], spans: str) -> list[float]:
    return [100 * record[spans]["f1"] for record in records]


def markdown(
    records: Mapping[Run, Record | None], pairs: Sequence[tuple[str, str]], plot: str | None
) -> str:
    groups = group_records(records)
    waiting = [f"`{run.label}` (seed {run.seed})" for run, record in records.items() if not record]
    status = f"{len(records) - len(waiting)} of {len(records)} runs are finished."
    parts = ["## Results", status + (f" **Not yet run:** {', '.join(waiting)}." if waiting else "")]
    parts.append(_table(_RESULT_COLUMNS, (_result_row(*group) for group in groups.items())))
    means = {k: statistics.fmean(f1_points(found, "exact")) for k, found in groups.items() if found}
    if means:
        best = max(means, key=means.__getitem__)
        parts.append(f"The best F1 on character offsets is {means[best]:.2f}, by `{best}`.")
    if plot:
        parts.append(f"![F1 against vocabulary size]({plot})")
    if pairs:
        rows = (row for pair in pairs for row in _comparison_rows(groups, *pair))
        parts += ["## Differences", _table(_COMPARISON_COLUMNS, rows)]
    firsts = {label: found[0]["names"] for label, found in groups.items() if found}
    if any(name["mentions"] for names in firsts.values() for name in names.values()):
        for title, names in (("seen", SEEN_NAMES), ("not seen", UNSEEN_NAMES)):
            cuts = ([label, *(_cut(own[name]) for name in names)] for label, own in firsts.items())
            parts += [
                f"## Names {title} in CHEMDNER's training split",
                _table(["Row", *names], cuts),
            ]
    return "\n\n".join(parts)


_RESULT_COLUMNS = (
    *("Row", "Vocabulary", "Units a word", "Seeds", "Ceiling", "Precision", "Recall"),
    *("F1, offsets", "F1, widened", "Paper's F1", "Recall, unseen names"),
)


def _result_row(label: str, records: Sequence[Record]) -> list[str]:
    paper = f"{PAPER_F1[label]:.2f}" if label in PAPER_F1 else ""
    if not records:
        return [label, "", "", "0", "", "", "", "not yet run", "", paper, ""]
    size, wanted = records[0]["vocabulary"], records[0]["wanted_vocabulary"]
    return [
        label,
        "" if not size else f"stopped at {size:,}" if size < wanted else f"{size:,}",
        f"{statistics.fmean(record['units_per_word'] for record in records):.2f}",
        str(len(records)),
        _percent(record["ceiling"] for record in records),
        _percent(record["exact"]["precision"] for record in records),
        _percent(record["exact"]["recall"] for record in records),
        *(_spread(f1_points(records, spans)) for spans in _SPANS),
        paper,
        _percent(record["unseen_recall"] for record in records),
    ]


def _percent(shares: Iterable[float]) -> str:
    return f"{100 * statistics.fmean(shares):.2f}"


def _spread(values: Sequence[float]) -> str:
    deviation = f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else ""
    return f"{statistics.fmean(values):.2f}{deviation}"


_COMPARISON_COLUMNS = (
    *("Rows", "Spans", "Seeds", "F1 difference", "95% interval", "p, documents", "p, seeds"),
    "Verdict",
)


def _comparison_rows(groups: Groups, first: str, second: str) -> Iterator[list[str]]:
    title, sides = f"{first} − {second}", (groups[first], groups[second])
    seeds = " and ".join(str(len(side)) for side in sides)
    if not all(sides):
        yield [title, "", seeds, "", "", "", "", "not yet run"]
        return
    for spans, name in _SPANS.items():
        test = paired_bootstrap(_pooled(sides[0], spans), _pooled(sides[1], spans))
        # Resampling documents says nothing of how much a run owes to its seed.
        over_seeds = None
        points = [f1_points(side, spans) for side in sides]
        if all(len(set(values)) > 1 for values in points):
            over_seeds = stats.ttest_ind(*points, equal_var=False).pvalue
        if test.p_value >= 0.05 or (over_seeds or 0) >= 0.05:
            verdict = "within noise"
        else:
            verdict = f"{first if test.difference > 0 else second} is better"
            verdict += ", in these runs" if over_seeds is None else ""
        yield [
            *(title, name, seeds, f"{100 * test.difference:+.2f}"),
            f"{100 * test.low:+.2f} to {100 * test.high:+.2f}",
            *(_p_value(test.p_value), _p_value(over_seeds), verdict),
        ]


def _p_value(value: float | None) -> str:
    return "" if value is None else "< 0.001" if value < 0.001 else f"{value:.3f}"


def _pooled(records: Sequence[Record], spans: str) -> list[Score]:
    """Each document's counts, summed over the seeds."""
    runs = (unpack_scores(record[spans]["documents"]) for record in records)
    return [sum(scores, Score()) for scores in zip(*runs, strict=True)]


def _cut(name: Record) -> str:
    return f"{name['cut']} ({name['found']}/{name['mentions']})"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    escaped = ((cell.replace("|", r"\|").replace("<", "&lt;") for cell in line) for line in lines)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in escaped)
