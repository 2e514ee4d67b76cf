"""The whole Japanese pipeline against GiNZA's default pipeline, on MedTxt-CR's case reports.

taskset -c 0 python benchmarks/japanese_speed.py [--model=DIR] [--reports=N]

Both are loaded and warmed up on other reports first, so no cache has seen the timed text.
"""

import argparse
import time
from collections.abc import Callable, Iterable, Sequence

import spacy

import chemextract
from chemextract.experiments.japanese_data import case_reports

_WARM_UP = 8


def seconds(pipe: Callable[[Sequence[str]], Iterable], texts: Sequence[str]) -> float:
    began = time.perf_counter()
    for _ in pipe(texts):
        pass
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", help="may be repeated; each is timed")
    parser.add_argument("--reports", type=int, default=48)
    options = parser.parse_args()
    texts = [report.text for report in case_reports()]
    warm_up, timed = texts[-_WARM_UP:], texts[: min(options.reports, len(texts) - _WARM_UP)]
    size = sum(map(len, timed))
    print(f"{len(timed)} reports, {size:,} characters")
    # GiNZA goes first: a relation model that parses changes spaCy's BLAS for the whole process.
    pipes = {"GiNZA": spacy.load("ja_ginza").pipe}
    pipes |= {model: chemextract.load(model).pipe for model in options.model or ["ja"]}
    times = {}
    for name, pipe in pipes.items():
        seconds(pipe, warm_up)
        times[name] = seconds(pipe, timed)
        ratio = times["GiNZA"] / times[name]
        print(f"{name}: {size / times[name]:,.0f} characters a second, {ratio:.1f}x")


if __name__ == "__main__":
    main()
