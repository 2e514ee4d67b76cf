"""Scores `chemextract screen` on BC5CDR, with each gold chemical as a watched product.

python benchmarks/screen_quality.py [bc5cdr:test|bc5cdr:held] [flags for screen]

It is run with two lists. One has each chemical's MeSH heading and nothing else. The other adds its
id and one synonym, the name that the corpus most often gives it, as a company knows what its own
product is called.
"""

import csv
import dataclasses
import itertools
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from chemextract import formats
from chemextract.cli.main import main as chemextract
from chemextract.document import CHEMICAL, Document
from chemextract.experiments.corpora import data_path, load_corpus
from chemextract.experiments.lexicon_building import retired_ids
from chemextract.formats.spreadsheet import Table, write_tables
from chemextract.lexicon import sources
from chemextract.report.concepts import commonest

# A document's id and a product's name.
Key = tuple[str, str]


def product_names(documents: list[Document]) -> dict[str, str]:
    """The heading of each gold id; for one that MeSH no longer has, its first mention."""
    headings = {record.id: record.name for record in sources.mesh(data_path("lexicons"))}
    current = retired_ids()
    names: dict[str, str] = {}
    for mention in (m for document in documents for m in document.mentions if m.type == CHEMICAL):
        for identifier in mention.ids:
            bare = identifier.removeprefix("MESH:")
            names.setdefault(identifier, headings.get(current.get(bare, bare), mention.text))
    return names


def full_rows(documents: list[Document], names: dict[str, str]) -> list[list[str]]:
    """Each product's heading, id and commonest spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for mention in (m for document in documents for m in document.mentions if m.type == CHEMICAL):
        # The commonest of all is often a short form that one abstract made up.
        if len(mention.ids) == 1 and len(mention.text) > 3:
            spellings[mention.ids[0]][mention.text] += 1
    current = retired_ids()
    return [
        [name, current.get(bare := one.removeprefix("MESH:"), bare), commonest(spellings[one])]
        for one, name in names.items()
    ]


def run_screen(
    documents: list[Document], products: Table, flags: list[str]
) -> list[tuple[Key, str]]:
    """Each row's key and status. The command sees no labels."""
    with tempfile.TemporaryDirectory() as name:
        texts, watched, output = (Path(name, file) for file in ("in.jsonl", "list.csv", "out.csv"))
        bare = (dataclasses.replace(d, mentions=(), concept_relations=()) for d in documents)
        formats.write(bare, texts)
        write_tables(watched, {"products": products})
        if chemextract(["screen", str(texts), f"--products={watched}", f"-o={output}", *flags]):
            raise SystemExit(1)
        with output.open(encoding="utf-8-sig", newline="") as stream:
            return [
                ((row["document"], row["product"]), row["status"])
                for row in csv.DictReader(stream)
                if row["product"]
            ]


def average_precision(ranking: list[Key], wanted: set[Key]) -> float:
    """A wanted row that is not in the ranking counts as zero."""
    hits = [key in wanted for key in ranking]
    found = enumerate(zip(hits, itertools.accumulate(hits), strict=True), 1)
    return sum(count / rank for rank, (hit, count) in found if hit) / len(wanted)


def main(corpus: str = "bc5cdr:test", *flags: str) -> None:
    documents = load_corpus(corpus)
    names = product_names(documents)
    mentioned = {
        (document.id, names[identifier])
        for document in documents
        for mention in document.mentions
        if mention.type == CHEMICAL
        for identifier in mention.ids
    }
    harmful = {
        (document.id, names[pair.drug])
        for document in documents
        for pair in document.concept_relations
        if pair.drug in names
    }
    print(f"{len(documents)} documents, {len(set(names.values()))} products,", end=" ")
    print(f"{len(mentioned)} mentioned pairs, {len(harmful)} harmful")
    lists = {
        "heading only": Table(["name"], [[name] for name in names.values()]),
        "heading, id and one synonym": Table(
            ["name", "id", "synonyms"], full_rows(documents, names)
        ),
    }
    for title, products in lists.items():
        rows = run_screen(documents, products, list(flags))
        ranking = [key for key, _ in rows]
        print(f"\n{title}: {len(rows)} rows, {len(set(ranking) - mentioned)} beyond the gold")
        print(f"mentioned and listed  {len(mentioned & set(ranking)) / len(mentioned):.2%}")
        print(f"average precision     {average_precision(ranking, harmful):.3f}")
        for status in dict.fromkeys(status for _, status in rows):
            own = {key for key, other in rows if other == status}
            print(f"{status:16}{len(own):6} rows, {len(own & harmful):4} harmful")


if __name__ == "__main__":
    main(*sys.argv[1:])
