"""Times `compounds` and `screen` against plain `extract` on the same abstracts.

python benchmarks/jobs.py [ABSTRACTS [REPEATS]]

Each is a whole command in a fresh process with one worker. They take turns, and the best counts.
"""

import dataclasses
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from chemextract import formats
from chemextract.experiments.corpora import load_corpus

PRODUCTS = Path(__file__).resolve().parents[1] / "examples" / "screen" / "products.csv"
COMMANDS = {
    "extract": ["extract", "--output=out.jsonl"],
    "compounds": ["compounds", "--output=out.xlsx", "--noopsin"],
    "screen": ["screen", "--output=out.xlsx", f"--products={PRODUCTS}"],
}


def seconds(arguments: list[str], folder: str) -> float:
    command = [sys.executable, "-m", "chemextract", *arguments, "in.jsonl", "--workers=1"]
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def main(count: int = 1500, repeats: int = 3) -> None:
    # Reports of harm come first: they give the screen the most to do.
    corpora = ("bc5cdr:train", "bc5cdr:dev", "bc5cdr:test", "chemdner:test")
    documents = [document for name in corpora for document in load_corpus(name)][:count]
    with tempfile.TemporaryDirectory() as folder:
        bare = (dataclasses.replace(d, mentions=(), concept_relations=()) for d in documents)
        formats.write(bare, Path(folder, "in.jsonl"))
        rounds = [[seconds(own, folder) for own in COMMANDS.values()] for _ in range(repeats)]
    best = list(map(min, zip(*rounds, strict=True)))
    print(f"{len(documents):,} abstracts")
    for name, taken in zip(COMMANDS, best, strict=True):
        print(f"{name:12}{taken:6.2f} s{taken / best[0]:6.2f}x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
