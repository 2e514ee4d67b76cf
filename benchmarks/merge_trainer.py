"""Times the DICT and PMI merge trainer against the BPE trainer of Hugging Face, on the same text.

python benchmarks/merge_trainer.py
"""

import functools
import time
from collections.abc import Callable

from tokenizers import Tokenizer, models, trainers

from chemextract import subwords
from chemextract.experiments.corpora import load_corpus
from chemextract.experiments.subword_config import dictionary_names, subword_config

SIZE, REPEATS = 32_000, 3


def best_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(once() for _ in range(REPEATS))


def main() -> None:
    documents = load_corpus("chemdner:train")
    began = time.perf_counter()
    names = list(dictionary_names(""))
    print(f"reading {len(names):,} dictionary names: {time.perf_counter() - began:.2f} s")
    learners = {
        method: functools.partial(
            subwords.learn, subword_config(f"{method}-{SIZE}"), documents, names
        )
        for method in ("bpe", "bpe-dict", "bpe-dict-char3", "bpe-pmi")
    }
    same_cuts = Tokenizer.from_buffer(learners["bpe"]().files()["tokenizer.json"]).pre_tokenizer

    def hugging_face() -> None:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = same_cuts
        trainer = trainers.BpeTrainer(vocab_size=SIZE, show_progress=False)
        tokenizer.train_from_iterator((document.text for document in documents), trainer)

    seconds = {"Hugging Face alone": best_seconds(hugging_face)}
    seconds |= {method: best_seconds(learn) for method, learn in learners.items()}
    # The bpe row is Hugging Face's trainer too, on text that was cut beforehand.
    peer = min(seconds["Hugging Face alone"], seconds["bpe"])
    for name, taken in seconds.items():
        print(f"{name:20}{taken:6.2f} s{taken / peer:6.2f}x")


if __name__ == "__main__":
    main()
