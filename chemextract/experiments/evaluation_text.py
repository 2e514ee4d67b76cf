"""The results of an evaluation, laid out for reading."""

from collections.abc import Iterable, Iterator

from chemextract.experiments.evaluation import Results
from chemextract.scoring import Mistake

MISTAKE_COLUMNS = (
    *("document", "error", "gold", "gold_type", "gold_start", "gold_end"),
    *("predicted", "predicted_type", "predicted_start", "predicted_end", "score", "context"),
)
_CONTEXT = 60
_RATIOS, _COUNTS = ("precision", "recall", "f1"), ("correct", "predicted", "gold")


def describe(results: Results) -> str:
    rows = list(_score_rows(results))
    width = max((len(label) for label, _ in rows), default=0)
    lines = [f"Documents: {results['documents']:,}"]
    if rows:
        header = ("precision", "recall", "F1", *_COUNTS)
        lines += ["", " " * width + "".join(f"{name:>11}" for name in header)]
    for label, score in rows:
        cells = [f"{100 * score[name]:11.2f}" for name in _RATIOS]
        cells += [f"{score[name]:11,}" for name in _COUNTS]
        lines.append(label.ljust(width) + "".join(cells))
    if remarks := [*_remarks(results), *results["notes"]]:
        lines += ["", *remarks]
    return "\n".join(lines)


def _score_rows(results: Results) -> Iterator[tuple[str, Results]]:
    if "f1" in results:
        yield "Mentions", results
        yield from ((f"  {kind}", score) for kind, score in results["types"].items())
    if "unseen_names" in results:
        yield "  names unseen in training", results["unseen_names"]
    for kind, score in results.get("relations", {}).items():
        yield f"{kind} pairs", score
        yield from ((f"  {name}", part) for name, part in score["by_distance"].items())
    if "concept_relations" in results:
        yield "Concept pairs", results["concept_relations"]


def _remarks(results: Results) -> Iterator[str]:
    for kind, link in results.get("links", {}).items():
        if link["accuracy"] is None:
            yield f"Linking of {kind} is not scored: no predicted id is from the gold's vocabulary."
            continue
        yield (
            f"Linking accuracy, {kind}: {100 * link['accuracy']:.2f} "
            f"({link['correct']:,} of the {link['mentions']:,} found mentions that have gold ids)."
        )
    if "calibration_error" in results:
        yield f"Calibration error of the mentions' scores: {results['calibration_error']:.3f}."
    if other := results.get("comparison"):
        yield (
            f"Against {other['against']} (F1 {100 * other['f1']:.2f}): "
            f"{100 * other['difference']:+.2f} points, 95% interval {100 * other['low']:+.2f} to "
            f"{100 * other['high']:+.2f}, p = {other['p_value']:.4f} "
            f"(paired bootstrap over documents, {other['samples']:,} samples)."
        )


def mistake_rows(mistakes: Iterable[Mistake]) -> Iterator[list[str | float | None]]:
    """Cells for `MISTAKE_COLUMNS`."""
    for mistake in mistakes:
        sides = (mistake.gold, mistake.predicted)
        row: list[str | float | None] = [mistake.document.id, mistake.kind]
        for side in sides:
            row += [side.text, side.type, side.start, side.end] if side else [None] * 4
        start = min(side.start for side in sides if side)
        end = max(side.end for side in sides if side)
        context = mistake.document.text[max(start - _CONTEXT, 0) : end + _CONTEXT]
        score = mistake.predicted.score if mistake.predicted else None
        yield [*row, score, " ".join(context.split())]
