"""Linking and structures of the shipped English model, against their floors.

    python benchmarks/linking_accuracy.py [bc5cdr:test | bc5cdr:held]

Needs CHEMEXTRACT_DATA, and for the structure rows the extra `structures`.
Exits with 1 if a floor fails.
"""

import dataclasses
import sys
import time
from collections.abc import Iterator, Sequence

from chemextract import scoring, store
from chemextract.document import CHEMICAL, DISEASE, Document
from chemextract.experiments.corpora import load_corpus
from chemextract.experiments.lexicon_building import retired_ids
from chemextract.lexicon.keys import name_key
from chemextract.linking import Linker, opsin
from chemextract.linking.formulas import COMMON, formula_key
from chemextract.linking.index import Index
from chemextract.linking.structures import StructureFinder
from chemextract.scoring.pairs import plain_id

# A row's name, its value in percent, and the lowest and highest value that it may have.
Row = tuple[str, float, float, float]

SINGLE_COMPOUNDS = ("SYSTEMATIC", "TRIVIAL", "FORMULA", "ABBREVIATION", "IDENTIFIER")


def without_ids(document: Document) -> Document:
    mentions = tuple(dataclasses.replace(mention, ids=()) for mention in document.mentions)
    return dataclasses.replace(document, mentions=mentions)


def accuracy_rows(linker: Linker, gold: Sequence[Document]) -> Iterator[Row]:
    bare = [without_ids(document) for document in gold]
    started = time.process_time()
    linked = linker.link(bare)
    seconds, words = time.process_time() - started, sum(len(d.text.split()) for d in gold)
    print(f"Linking took {1e6 * seconds / words:.1f} microseconds a word, from empty caches.")
    scores = scoring.score_links(gold, linked, retired_ids())
    for kind, floor in (CHEMICAL, 93), (DISEASE, 87):
        yield f"{kind}: accuracy", 100 * scores[kind].recall, floor, 100
        yield f"{kind}: right among the ids given", 100 * scores[kind].precision, 0, 100


def wrong_id_row(model: store.Model, gold: Sequence[Document]) -> Row:
    """Each chemical is linked in its document with its own concept hidden, so any id is wrong."""
    index, renamed = Index.load(model), retired_ids()
    numbers = index.numbers()
    wrong = total = 0
    for document in gold:
        chemicals = tuple(mention for mention in document.mentions if mention.type == CHEMICAL)
        bare = without_ids(dataclasses.replace(document, mentions=chemicals))
        for ids in {mention.ids for mention in chemicals} - {()}:
            own = (plain_id(one, renamed) for one in ids)
            hidden = frozenset(numbers[one] for one in own if one in numbers)
            (linked,) = Linker(Index(index.files, hidden)).link([bare])
            given = [
                new.ids
                for old, new in zip(chemicals, linked.mentions, strict=True)
                if old.ids == ids
            ]
            wrong, total = wrong + sum(map(bool, given)), total + len(given)
    return "Chemical: wrong id with its concept taken out", 100 * wrong / total, 0, 10


def structure_rows(model: store.Model, linker: Linker) -> Iterator[Row]:
    finder = StructureFinder.load(model, opsin=True)
    queries = []
    for document in linker.link(load_corpus("patents")):
        queries += [(m.text, m.ids) for m in document.mentions if m.subtype in SINGLE_COMPOUNDS]
    found = finder.find(queries)
    yield "Patent compounds with a structure", 100 * sum(map(bool, found)) / len(found), 55, 100

    documents = [*load_corpus("patents"), *load_corpus("chemdner:held")]
    names = {m.text for d in documents for m in d.mentions if m.subtype in SINGLE_COMPOUNDS}
    # OPSIN does not read formulas itself, and a capital makes no other name.
    names = set(
        {name_key(name): name for name in sorted(names) if formula_key(name) not in COMMON}.values()
    )
    indexed = {name: known for name in sorted(names) if (known := finder.by_name(name))}
    parsed = finder.by_opsin(list(indexed))
    differing = [
        name for name in parsed if parsed[name].inchikey[:14] != indexed[name].inchikey[:14]
    ]
    for name in differing:
        print(f"  {name}: index {indexed[name].smiles}, OPSIN {parsed[name].smiles}")
    agreed = 100 - 100 * len(differing) / len(parsed)
    yield f"Same skeleton from OPSIN and the index ({len(parsed)} names)", agreed, 95, 100


def main(corpus: str = "bc5cdr:test") -> int:
    model = store.open_model("en")
    linker, gold = Linker.load(model), load_corpus(corpus)
    rows = [*accuracy_rows(linker, gold), wrong_id_row(model, gold)]
    if opsin.is_installed():
        rows += structure_rows(model, linker)
    else:
        print(f"Structures not measured: {opsin.MISSING_EXTRA}")
    failed = False
    for name, value, lowest, highest in rows:
        holds = lowest <= value <= highest
        failed |= not holds
        print(f"{name:<58}{value:5.1f}%{'' if holds else f'  FAILS: not in {lowest}-{highest}'}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
