"""Tagging speed, start-up time and peak memory, against spaCy's NER and BERT-base, on one core.

    CHEMEXTRACT_DATA=DIR taskset -c 1 python benchmarks/tagging.py

Needs Linux, spaCy with en_core_web_sm, torch and transformers. Each system warms up on CHEMDNER's
development abstracts and is timed on its test abstracts, which it has not seen. The systems take
turns on slices of the text, so that a machine that slows down slows them all.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import chemextract
from chemextract.document import Document
from chemextract.experiments.corpora import data_path, load_corpus
from chemextract.text.sentences import sentence_spans

Tag = Callable[[Sequence[str]], object]
NOT_NER = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
TURNS = 5
BERT_ABSTRACTS_A_TURN = 6


def seconds(work: Callable[..., object], *args: object) -> float:
    began = time.perf_counter()
    work(*args)
    return time.perf_counter() - began


def fastest(variants: dict[str, Tag], sample: Sequence[str]) -> tuple[str, Tag]:
    for tag in variants.values():
        tag(sample[: len(sample) // 4 + 1])
    return min(variants.items(), key=lambda variant: seconds(variant[1], sample))


def spacy_variants() -> dict[str, Tag]:
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    def variant(use_blis: bool, batch: int) -> Tag:
        set_current_ops(NumpyOps(use_blis=use_blis))
        nlp = spacy.load("en_core_web_sm", exclude=NOT_NER)
        return lambda texts: [document.ents for document in nlp.pipe(texts, batch_size=batch)]

    return {
        f"spaCy NER ({'BLIS' if blis else 'OpenBLAS'}, batch {batch})": variant(blis, batch)
        for blis in (True, False)
        for batch in (8, 32)
    }


def bert_variants() -> dict[str, dict[str, Tag]]:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    torch.set_num_threads(1)
    name = "dslim/bert-base-NER"
    tokenizer = AutoTokenizer.from_pretrained(name)

    def variant(model: torch.nn.Module) -> Tag:
        @torch.inference_mode()
        def tag(texts: Sequence[str]) -> None:
            sentences = [t[i:j] for t in texts for i, j in sentence_spans(Document(t))]
            sentences.sort(key=len)
            for start in range(0, len(sentences), 8):
                batch = tokenizer(sentences[start : start + 8], padding=True, return_tensors="pt")
                model(**batch).logits.argmax(-1)

        return tag

    def load(dtype: torch.dtype) -> torch.nn.Module:
        return AutoModelForTokenClassification.from_pretrained(name, dtype=dtype).eval()

    quantised = torch.ao.quantization.quantize_dynamic(load(torch.float32), {torch.nn.Linear})
    return {
        "as published": {"BERT-base (float32)": variant(load(torch.float32))},
        "reduced": {
            "BERT-base (bfloat16)": variant(load(torch.bfloat16)),
            "BERT-base (int8)": variant(quantised),
        },
    }


def ours(steps: str, warm_up: Sequence[str]) -> Tag:
    extractor = chemextract.load("en", steps=steps)
    list(extractor.pipe(warm_up))
    return lambda texts: list(extractor.pipe(texts))


def report_throughput(texts: Sequence[str], warm_up: Sequence[str]) -> None:
    peers = dict(
        [
            fastest(spacy_variants(), warm_up),
            *(fastest(variants, warm_up[:3]) for variants in bert_variants().values()),
        ]
    )
    own = {
        "chemextract, mentions": ours("mentions", warm_up),
        "chemextract, all steps": ours("mentions,links,relations", warm_up),
    }
    totals = {name: [0.0, 0.0] for name in own | peers}
    for turn in range(TURNS):
        for name, tag in (own | peers).items():
            share = texts[turn::TURNS][: BERT_ABSTRACTS_A_TURN if "BERT" in name else None]
            totals[name][0] += sum(len(text.split()) for text in share)
            totals[name][1] += seconds(tag, share)
    rates = {name: words / spent for name, (words, spent) in totals.items()}
    print("| System | Words/s | Mentions against it | All steps against it |\n|---|---|---|---|")
    for name, rate in rates.items():
        ratios = [f"{rates[mine] / rate:.1f}x" if name in peers else "" for mine in own]
        print(f"| {name} | {rate:,.0f} | {' | '.join(ratios)} |", flush=True)


def run(command: Sequence[str]) -> tuple[float, float]:
    """Seconds and peak megabytes of a fresh process."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def report_commands(text: str) -> None:
    extract = [sys.executable, "-m", "chemextract", "extract"]
    script = (
        f"import spacy, sys; nlp = spacy.load('en_core_web_sm', exclude={NOT_NER});"
        "print(nlp(open(sys.argv[1], encoding='utf-8').read()).ents)"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "abstract.txt"
        path.write_text(text, encoding="utf-8")
        commands = {
            "chemextract, mentions": [*extract, "--steps=mentions", str(path)],
            "chemextract, all steps": [*extract, str(path)],
            "spaCy NER": [sys.executable, "-c", script, str(path)],
        }
        rounds = [[run(command)[0] for command in commands.values()] for _ in range(4)][1:]
    for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"One abstract, fresh process, median of 3, {name}: {sorted(times)[1]:.2f} s")
    corpus = str(data_path("chemdner/evaluation.abstracts.txt"))
    for steps in ("mentions", "mentions,links,relations"):
        spent, peak = run([*extract, f"--steps={steps}", corpus])
        print(f"3,000 abstracts, --steps={steps}: {spent:.1f} s, peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    test = [document.text for document in load_corpus("chemdner:test")]
    # The commands come first: a child's peak memory starts from that of its parent.
    report_commands(test[0])
    report_throughput(test, [document.text for document in load_corpus("chemdner:held")[:100]])
