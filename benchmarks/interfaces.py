"""Times every way in, on small and large inputs, and checks how extraction scales.

    python benchmarks/interfaces.py --workdir=runs/interfaces [--parts=commands,api,...]

Prints the tables of docs/scale.md. Needs Linux, two idle cores, the corpora in CHEMEXTRACT_DATA,
the extra ja, and spaCy's en_core_web_sm. No extractor sees a timed text twice.
"""

import contextlib
import itertools
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
from absl import app, flags

import chemextract
from chemextract import Document, formats
from chemextract.experiments.corpora import data_path, load_corpus
from chemextract.text.sentences import sentence_spans

WORKDIR = flags.DEFINE_string("workdir", None, "Keeps the inputs and outputs.")
CHOSEN = flags.DEFINE_list("parts", [], "The tables to make; all by default.")
ABSTRACTS = flags.DEFINE_integer("abstracts", 30_000, "The larger input of the scaling rows.")
CUT = flags.DEFINE_integer("cut", 0, "Shortens the abstracts of the memory row to this length.")

COMMAND = [sys.executable, "-m", "chemextract"]
MENTIONS = "--steps=mentions"
ENGLISH = {
    "sentence.txt": "One sentence",
    "abstract.txt": "One abstract",
    "abstracts.jsonl": "3,000 abstracts",
    "patent.txt": "2 MB patent",
    "small": "10,000 files",
}
JAPANESE = {
    "ja-sentence.txt": "One sentence",
    "ja-report.txt": "One report",
    "ja-reports.jsonl": "148 reports",
    "ja-small": "1,000 files",
}
NOT_NER = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
# OpenBLAS and batches of 8 are the fastest of the settings that tagging.py tries.
SPACY = f"""
import json, sys, spacy, thinc.api
thinc.api.set_current_ops(thinc.api.NumpyOps(use_blis=False))
nlp = spacy.load("en_core_web_sm", exclude={NOT_NER})
texts = (json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8"))
print(sum(len(doc.ents) for doc in nlp.pipe(texts, batch_size=8, n_process=2)))
"""


def measure(command: Sequence[object], cores: int = 2) -> float:
    """Seconds from start to exit."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    start = time.perf_counter()
    pinned = ["taskset", "-c", allowed, *map(str, command)]
    subprocess.run(pinned, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def extract(*args: object, cores: int = 2) -> float:
    return measure([*COMMAND, "extract", *args], cores)


def peak_megabytes(*args: str) -> list[int]:
    """Summed over all processes: resident memory, and the same with shared pages counted once."""
    resident = proportional = 0
    with psutil.Popen([*COMMAND, "extract", *args], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                sizes = [each.memory_full_info() for each in (process, *process.children())]
                resident = max(resident, sum(size.rss for size in sizes))
                proportional = max(proportional, sum(size.pss for size in sizes))
            time.sleep(0.5)
    if process.returncode:
        sys.exit(f"extract failed on {args}")
    return [resident // 10**6, proportional // 10**6]


def table(corner: str, columns: Iterable[str]) -> None:
    columns = list(columns)
    print(f"\n| {corner} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")


def row(name: str, cells: Iterable[object]) -> None:
    shown = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {name} | {' | '.join(shown)} |", flush=True)


def write_texts(texts: Iterable[str], path: str) -> None:
    """As one text, as JSON Lines or as a folder of files, by the extension."""
    if path.endswith(".txt"):
        Path(path).write_text("\n\n".join(texts), encoding="utf-8")
    elif path.endswith(".jsonl"):
        formats.write((Document(text, str(n)) for n, text in enumerate(texts)), path)
    else:
        os.makedirs(path, exist_ok=True)
        for number, text in enumerate(texts):
            Path(path, f"{number:05}.txt").write_text(text, encoding="utf-8")


def sentences(documents: Iterable[Document], language: str) -> list[str]:
    return [d.text[start:end] for d in documents for start, end in sentence_spans(d, language)]


def unlabelled(name: str) -> Iterator[str]:
    return (item.text for item in chemextract.read(data_path(f"unlabelled/{name}.jsonl.gz")))


def make_inputs() -> None:
    for language, corpus, names, count in [
        ("en", "chemdner:test", [n for n in ENGLISH if n != "patent.txt"], 10_000),
        ("ja", "medtxt-cr", list(JAPANESE), 1_000),
    ]:
        documents = load_corpus(corpus)
        texts, short = [item.text for item in documents], sentences(documents, language)
        median = sorted(texts, key=len)[len(texts) // 2]
        for name, content in zip(names, [short[1:2], [median], texts, short[:count]], strict=True):
            write_texts(content, name)
    write_texts(["\n\n".join(unlabelled("patents"))[:2_000_000]], "patent.txt")
    Path("products.csv").write_text("name\naspirin\ncisplatin\nmetformin\n", encoding="utf-8")


def commands() -> None:
    ways = {
        "`extract --steps=mentions`": ["extract", MENTIONS],
        "`extract --steps=mentions,links`": ["extract", "--steps=mentions,links"],
        "`extract`": ["extract"],
        "`extract --output=DIR/`": ["extract", "--output=out/"],
        "`compounds --noopsin`": ["compounds", "--noopsin", "--output=out.xlsx"],
        "`screen`": ["screen", "--products=products.csv", "--output=out.xlsx"],
    }

    def seconds(args: list[str], name: str) -> float:
        shutil.rmtree("out", ignore_errors=True)
        return measure([*COMMAND, *args, name])

    table("Seconds", ENGLISH.values())
    for way, args in ways.items():
        row(way, (seconds(args, name) for name in ENGLISH))
    table("Seconds, Japanese", JAPANESE.values())
    for way in ("`extract --steps=mentions`", "`extract`"):
        row(way, (seconds(ways[way], name) for name in JAPANESE))


def api() -> None:
    def seconds(name: str, piped: bool) -> float:
        documents, extractor = list(chemextract.read(name)), chemextract.load()
        extractor("ヘパリンで発疹が出た。" if name in JAPANESE else "Heparin caused a rash.")
        start = time.perf_counter()
        for _ in extractor.pipe(documents) if piped else map(extractor, documents):
            pass
        return time.perf_counter() - start

    for corner, inputs in [("Seconds, loaded", ENGLISH), ("Seconds, Japanese, loaded", JAPANESE)]:
        table(corner, inputs.values())
        piped = {name: seconds(name, piped=True) for name in inputs}
        row("`extractor.pipe(texts)`", piped.values())
        # On one text the two are the same code.
        single = (piped[n] if n.endswith(".txt") else seconds(n, piped=False) for n in inputs)
        row("`extractor(text)` for each", single)


def conversions() -> None:
    for name in ENGLISH:
        if not Path(f"{name}.done.jsonl").exists():
            extract(name, f"--output={name}.done.jsonl")

    def seconds(name: str, format: str) -> str:
        output = Path("converted", f"{format}{formats.WRITERS.get(format, '.html')}")
        shutil.rmtree(output.parent, ignore_errors=True)
        times = [extract(f"{name}.done.jsonl", "--steps=", f"--to={format}", f"--output={output}")]
        if format in formats.READERS and format != "html":
            times.append(extract(output, "--steps="))
        return " / ".join(f"{each:.2f}" for each in times)

    table("Seconds to write / read", ENGLISH.values())
    for format in "jsonl pubtator bioc-xml bioc-json brat conll csv xlsx html".split():  # noqa: SIM905
        row(format, (seconds(name, format) for name in ENGLISH))


def scaling() -> None:
    texts = list(itertools.islice(unlabelled("abstracts"), ABSTRACTS.value))
    write_texts(texts, "many.jsonl")
    write_texts(texts[::10], "tenth.jsonl")
    patent = Path("patent.txt").read_text(encoding="utf-8")
    write_texts([patent[: len(patent) // 10]], "tenth.txt")
    table("All steps", ["Seconds", "Ratio"])

    def compare(name: str, slow: float, fast: float) -> None:
        row(name, [f"{slow:.1f} / {fast:.1f}", slow / fast])

    one = extract("many.jsonl", cores=1)
    compare(f"One core against two, {len(texts):,} abstracts", one, extract("many.jsonl"))
    tenth = extract("tenth.jsonl", cores=1)
    compare("Ten times the abstracts, one core", one, tenth)
    # Cores that share caches slow each other down, which no program can avoid.
    alone = shlex.join([*COMMAND, "extract", "tenth.jsonl"])
    both = [f"taskset -c {core} {alone} &" for core in sorted(os.sched_getaffinity(0))[:2]]
    side_by_side = measure(["sh", "-c", f"{' '.join(both)} wait"])
    compare("Two separate one-core runs at once, against one alone", side_by_side, tenth)
    compare("Ten times one document", extract("patent.txt"), extract("tenth.txt"))


def memory() -> None:
    texts = [text[: CUT.value or None] for text in unlabelled("abstracts")]

    def with_new_words(count: int) -> Iterator[str]:
        chance = random.Random(count)
        for text in itertools.islice(itertools.cycle(texts), count):
            stems = ("".join(chance.choices("abcdeilmnoprstuxz", k=7)) for _ in range(2))
            yield "We gave {}amide and {}yl chloride. ".format(*stems) + text

    table("Peak MB, all steps", ["Resident", "Proportional"])
    runs = {"3,000 abstracts, one process": ("abstracts.jsonl", 1)}
    runs["3,000 abstracts"] = ("abstracts.jsonl", 2)
    for count in (30_000, 300_000):
        write_texts(with_new_words(count), f"{count}.jsonl")
        runs[f"{count:,} abstracts with new words"] = (f"{count}.jsonl", 2)
    for name, (path, workers) in runs.items():
        row(name, peak_megabytes(path, f"--workers={workers}"))


def single_calls(texts: list[str]) -> list[float]:
    """The median milliseconds of a call, for chemextract and then for spaCy."""
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))
    systems = [chemextract.load(steps="mentions"), spacy.load("en_core_web_sm", exclude=NOT_NER)]
    times: list[list[float]] = [[], []]
    for text in texts:
        for system, own in zip(systems, times, strict=True):
            start = time.perf_counter()
            system(text)
            own.append(time.perf_counter() - start)
    return [1000 * statistics.median(own[50:]) for own in times]


def against_spacy() -> None:
    table("Mentions only", ["chemextract", "spaCy's NER", "Ratio"])
    texts = [item.text for item in itertools.islice(chemextract.read("abstracts.jsonl"), 250)]
    one_core = (0, [min(os.sched_getaffinity(0))])
    with ProcessPoolExecutor(1, get_context("spawn"), os.sched_setaffinity, one_core) as pool:
        ours, theirs = pool.submit(single_calls, texts).result()
    row("A warm call on one abstract, one core, ms", [ours, theirs, theirs / ours])
    ours = extract("abstracts.jsonl", MENTIONS)
    theirs = measure(
        ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, "-c", SPACY, "abstracts.jsonl"]
    )
    row("3,000 abstracts with start-up, two cores, s", [ours, theirs, theirs / ours])


def kills() -> None:
    documents = list(chemextract.read("abstracts.jsonl"))
    for folder in ("files", "unbroken", "killed"):
        shutil.rmtree(folder, ignore_errors=True)
    for number in range(300):
        formats.write(documents[number::300], f"files/{number}.jsonl")
    extract("files", "--output=unbroken/", "--workers=1")
    run = [*COMMAND, "extract", "files", "--output=killed/", "--workers=2"]
    chance, killed = random.Random(0), 0
    for goal in sorted(chance.sample(range(250), 20)):
        with subprocess.Popen(run) as process:
            while process.poll() is None and len(list(Path().glob("killed/*.jsonl"))) < goal:
                time.sleep(0.02)
            time.sleep(chance.uniform(0, 0.3))
            process.kill()
        killed += process.returncode != 0
    measure(run)
    whole, broken = (
        {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        for folder in ("unbroken", "killed")
    )
    differing = sum(whole.get(name) != broken.get(name) for name in {*whole, *broken})
    print(f"\nAfter {killed} kills, {differing} of {len(whole)} files differ from an unbroken run.")
    if differing:
        sys.exit(1)


PARTS: dict[str, Callable[[], None]] = {
    "commands": commands,
    "api": api,
    "conversions": conversions,
    "scaling": scaling,
    "memory": memory,
    "spacy": against_spacy,
    "kills": kills,
}


def main(_: list[str]) -> None:
    os.environ["CHEMEXTRACT_DATA"] = str(data_path("").resolve())
    # An installed package has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.makedirs(WORKDIR.value, exist_ok=True)
    os.chdir(WORKDIR.value)
    if not Path("products.csv").exists():
        make_inputs()
        # Fills the compilation cache, as a user's first run does.
        for name in ("sentence.txt", "abstract.txt", "patent.txt", *JAPANESE):
            extract(name)
    for part in CHOSEN.value or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    flags.mark_flag_as_required("workdir")
    app.run(main)
