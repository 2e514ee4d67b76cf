"""Times each reader and writer against the tagging of the same text, and a reader's memory.

    python benchmarks/formats.py            # words a second, and the share of tagging time
    python benchmarks/formats.py memory     # peak memory at 30,000 and 300,000 citations

Times are CPU seconds of one core, the system's included. Run it pinned: `taskset -c 0 python ...`.
"""

import dataclasses
import gzip
import html
import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import chemextract
from chemextract import formats
from chemextract.document import Document
from chemextract.experiments.corpora import data_path, load_corpus
from chemextract.formats.spreadsheet import Table, write_tables

REPEATS = 3
CITATIONS = "samples/medline16n0902.xml.gz"
# Linux's VmHWM, since ru_maxrss starts from the parent's peak.
PEAK_MEMORY = """
import pathlib, sys
from chemextract import formats
count = sum(1 for _ in formats.read(sys.argv[1]))
peak = pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
print(f"{count:>8,} citations {int(peak) / 1024:6.0f} MB")
"""


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(repeats))


def word_count(documents: Sequence[Document]) -> int:
    return sum(len(document.text.split()) for document in documents)


def tagging_rate(texts: Sequence[Document]) -> float:
    """Words a second for the mentions step alone, compiled beforehand, on text it has not seen."""
    extractor = chemextract.load(steps=["mentions"])
    list(extractor.pipe(load_corpus("bc5cdr:train")))
    return word_count(texts) / seconds(lambda: list(extractor.pipe(texts)), repeats=1)


def inputs(documents: Sequence[Document], folder: Path) -> dict[str, Path]:
    """A file or folder for each format that no writer makes."""
    rows = [(d.id, *d.text.split("\n", 1)) for d in documents]
    for suffix in ("csv", "xlsx"):
        write_tables(folder / f"in.{suffix}", {"in": Table(("id", "title", "abstract"), rows)})
    layouts = {
        "in.ris": lambda i, t, a: f"TY  - JOUR\nID  - {i}\nTI  - {t}\nAB  - {a}\nER  - \n\n",
        "in.jsonl": lambda i, t, a: json.dumps({"id": i, "text": f"{t} {a}"}) + "\n",
        "in.html": lambda i, t, a: f"<h2>{html.escape(t)}</h2><p>{html.escape(a)}</p>\n",
    }
    for name, layout in layouts.items():
        (folder / name).write_text("".join(layout(*row) for row in rows), encoding="utf-8")
    for name in ("texts", "jats", "uspto"):
        (folder / name).mkdir()
    for document in documents:
        (folder / "texts" / f"{document.id}.txt").write_text(document.text, encoding="utf-8")
    samples = data_path(CITATIONS).parent
    for copy in range(5):
        for article in samples.glob("*.nxml"):
            shutil.copyfile(article, folder / "jats" / f"{copy}{article.name}")
    (folder / "uspto" / "bulk.xml").write_bytes((samples / "US06840965B2.xml").read_bytes() * 15)
    (folder / "real.nbib").write_bytes((samples / "pubmed_result2.txt").read_bytes() * 150)
    return {
        "text, a file an abstract": folder / "texts",
        "jsonl, text only": folder / "in.jsonl",
        "csv": folder / "in.csv",
        "xlsx": folder / "in.xlsx",
        "pubmed, gzipped": data_path(CITATIONS),
        "medline": folder / "real.nbib",
        "ris": folder / "in.ris",
        "jats": folder / "jats",
        "uspto": folder / "uspto",
        "html": folder / "in.html",
        "pdf": printed(documents[:50], folder / "in.pdf"),
        "chemdner": data_path("chemdner/development.abstracts.txt"),
    }


def printed(documents: Sequence[Document], path: Path) -> Path:
    """A PDF with an abstract on each page."""
    with (
        matplotlib.rc_context({"pdf.use14corefonts": True, "font.weight": "medium"}),
        PdfPages(path) as pages,
    ):
        for document in documents:
            page = Figure(figsize=(8, 11))
            page.text(0.1, 0.1, textwrap.fill(document.text, 80), parse_math=False)
            pages.savefig(page)
    return path


def report(name: str, words: int, taken: float, tagging: float) -> None:
    print(f"{name:32}{words / taken:12,.0f} words/s{tagging * taken / words:8.1%} of tagging")


def time_formats(folder: Path) -> None:
    texts = [
        dataclasses.replace(document, mentions=(), concept_relations=())
        for document in load_corpus("bc5cdr:dev")
    ]
    tagging = tagging_rate(texts)
    print(f"{'tagging':32}{tagging:12,.0f} words/s")
    documents = list(chemextract.load().pipe(texts))
    to_read = inputs(documents, folder)
    for name, suffix in formats.WRITERS.items():
        paths = [folder / f"{name}{repeat}{suffix}" for repeat in range(REPEATS)]
        unused = iter(paths)
        taken = seconds(lambda: formats.write(documents, next(unused), name))  # noqa: B023
        report(f"write {name}", word_count(documents), taken, tagging)
        if name in formats.READERS:
            to_read[name] = paths[0]
    for name, path in to_read.items():
        words = word_count(list(formats.read(path)))
        taken = seconds(lambda: sum(1 for _ in formats.read(path)))  # noqa: B023
        report(f"read {name}", words, taken, tagging)


def measure_memory(folder: Path) -> None:
    xml = gzip.decompress(data_path(CITATIONS).read_bytes())
    first, last = xml.index(b"<MedlineCitation "), xml.index(b"<DeleteCitation")
    head, body, tail = (
        gzip.compress(part, 6) for part in (xml[:first], xml[first:last], xml[last:])
    )
    for copies in (50, 500):
        path = folder / "citations.xml.gz"
        with path.open("wb") as stream:
            stream.writelines([head, *[body] * copies, tail])
        subprocess.run([sys.executable, "-c", PEAK_MEMORY, path], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (measure_memory if sys.argv[1:] == ["memory"] else time_formats)(Path(scratch))
