"""A sweep's page, and its plot of F1 against vocabulary size."""

import importlib.util
import io
import itertools
import re
import statistics
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from chemextract.atomic import atomic_file
from chemextract.experiments.subword_paper import PAPER_F1
from chemextract.experiments.sweep import Record, Run
from chemextract.experiments.sweep_tables import Groups, f1_points, group_records, markdown

_BEGIN, _END = "<!-- Written by `chemextract sweep`. -->", "<!-- End of the written part. -->"
_PANELS = {"exact": "Character offsets", "widened": "Gold widened to the units (×: the paper)"}


def write_report(
    path: Path, records: Mapping[Run, Record | None], pairs: Sequence[tuple[str, str]]
) -> None:
    """Writes the page and, beside it, the plot. Text that a person added to the page is kept."""
    groups = {label: found for label, found in group_records(records).items() if found}
    plot = path.with_suffix(".svg") if groups else None
    if plot and not importlib.util.find_spec("matplotlib"):
        print("chemextract: no plot; pip install 'chemextract[plots]' for one.", file=sys.stderr)
        plot = None
    if plot:
        with atomic_file(plot) as stream:
            stream.write(_plot(groups))
    page = path.read_text("utf-8") if path.exists() else ""
    before, _, rest = page.partition(_BEGIN)
    _, ended, after = rest.partition(_END)
    tables = markdown(records, pairs, quote(plot.name) if plot else None)
    with atomic_file(path) as stream:
        stream.write(f"{before}{_BEGIN}\n\n{tables}\n\n{_END}".encode())
        stream.write((after if ended else f"\n{rest}").encode())


def _plot(groups: Groups) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    # A line joins the labels that differ only in the size that their row names.
    lines: dict[str, list[str]] = defaultdict(list)
    for label in sorted(groups, key=lambda label: groups[label][0]["vocabulary"] or 0):
        lines[re.sub(r"-?\d+k\b|-\d+\b|(?<= )subwords\.size=\d+", "", label)].append(label)
    figure = Figure((11, 4.5), layout="constrained")
    ticks = sorted({found[0]["wanted_vocabulary"] for found in groups.values()} - {0})
    for axes, (spans, title) in zip(figure.subplots(1, 2), _PANELS.items(), strict=True):
        for number, (name, labels) in zip(itertools.count(), sorted(lines.items())):
            style = {"color": f"C{number}", "label": name if spans == "exact" else None}
            sizes = [groups[label][0]["vocabulary"] for label in labels]
            points = [f1_points(groups[label], spans) for label in labels]
            means = list(map(statistics.fmean, points))
            if not all(sizes):
                axes.axhline(means[0], linestyle="--", linewidth=1, **style)
                continue
            spread = [statistics.stdev(values) if values[1:] else 0 for values in points]
            axes.errorbar(sizes, means, spread, marker="o", capsize=3, **style)
            for label, size in zip(labels, sizes, strict=True):
                if spans == "widened" and label in PAPER_F1:
                    axes.plot(size, PAPER_F1[label], "x", color=style["color"])
        axes.set(title=title, xlabel="Vocabulary size", ylabel="Test F1", xscale="log")
        axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    image = io.BytesIO()
    # The same results must give the same bytes, since the file is kept under version control.
    with matplotlib.rc_context({"svg.hashsalt": "sweep", "svg.fonttype": "none"}):
        figure.savefig(image, format="svg", metadata={"Date": None})
    return image.getvalue()
