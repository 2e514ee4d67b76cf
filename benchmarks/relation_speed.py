"""Times the relations step of the shipped English model, on BC5CDR's gold mentions.

python benchmarks/relation_speed.py
"""

import time
from collections.abc import Sequence
from dataclasses import replace

from chemextract import relations, store
from chemextract.document import Document
from chemextract.experiments.corpora import load_corpus


def joined(documents: Sequence[Document]) -> Document:
    mentions, offset = [], 0
    for document in documents:
        mentions += [
            replace(m, start=m.start + offset, end=m.end + offset) for m in document.mentions
        ]
        offset += len(document.text) + 1
    return Document("\n".join(document.text for document in documents), mentions=tuple(mentions))


def main() -> None:
    documents = [replace(one, concept_relations=()) for one in load_corpus("bc5cdr:train")]
    words = sum(len(document.text.split()) for document in documents)
    start = time.perf_counter()
    model = relations.load(store.open_model("en"))
    print(f"load: {1e3 * (time.perf_counter() - start):.0f} ms")
    workloads = {
        "100 abstracts a call": [documents[at : at + 100] for at in range(0, len(documents), 100)],
        "one abstract a call": [[document] for document in documents],
        f"one document of {words:,} words": [[joined(documents)]],
    }
    for name, batches in workloads.items():
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            for batch in batches:
                model.relate(batch)
            seconds.append(time.perf_counter() - start)
        print(f"{name}: {1e6 * min(seconds) / words:.1f} µs a word")


if __name__ == "__main__":
    main()
