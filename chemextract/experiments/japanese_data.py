"""Prepares what the Japanese model learns from.

python -m chemextract.experiments.japanese_data DIR

MedTxt-CR mostly marks a whole list, such as 悪心，嘔吐と下痢, as one mention. Links and relations
need each name on its own, so training sees the lists cut up.
"""

import dataclasses
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from chemextract import formats
from chemextract.document import DISEASE, DRUG, Document, Mention
from chemextract.experiments.corpora import data_path, load_corpus
from chemextract.experiments.crade import with_weak_relations
from chemextract.experiments.japanese_notes import load_notes, written_names
from chemextract.experiments.japanese_vectors import shrink_vectors
from chemextract.formats.table import read_table
from chemextract.lexicon import sources
from chemextract.lexicon.japanese_drugs import short_forms
from chemextract.scoring import keep_types
from chemextract.text.normalise import normalise

_JOINER = r"(?:[、，,]|および|及び|ならびに|並びに|(?<![ぁ-ん])[とや](?![ぁ-ん]))+\s*"
_JOINERS = re.compile(rf"{_JOINER}(?![^（(]*[)）])")
# In ＡＳＴ，ＡＬＴ上昇 and ２，４－Ｄ the first part is no name.
_NO_NAME = re.compile(r"[ -~！-～α-ω]*|.")
_KATAKANA_NAME = re.compile(r"[ァ-ー]{3,}")


def split_lists(document: Document) -> Document:
    """Cuts each mention that is a list into its names."""
    mentions = [name for mention in document.mentions for name in _names(mention)]
    return dataclasses.replace(document, mentions=tuple(mentions))


def _names(mention: Mention) -> Iterator[Mention]:
    def part(start: int, end: int) -> Mention:
        offset, text = mention.start, mention.text[start:end]
        return dataclasses.replace(mention, start=offset + start, end=offset + end, text=text)

    start = 0
    for joiner in _JOINERS.finditer(mention.text):
        name = mention.text[start : joiner.start()]
        is_name = name and (mention.type == DRUG or not _NO_NAME.fullmatch(name))
        if is_name and joiner.end() < len(mention.text):
            yield part(start, joiner.start())
            start = joiner.end()
    yield part(start, len(mention.text))


def join_lists(document: Document) -> Document:
    """Writes each list of names as one mention, as MedTxt-CR would."""
    joined: list[Mention] = []
    for mention in document.mentions:
        last = joined[-1] if joined else None
        gap = document.text[last.end : mention.start] if last else ""
        if last and last.type == mention.type and re.fullmatch(_JOINER, gap):
            text = document.text[last.start : mention.end]
            joined[-1] = dataclasses.replace(last, end=mention.end, text=text)
        else:
            joined.append(mention)
    return dataclasses.replace(document, mentions=tuple(joined), relations=())


def case_reports(data_dir: str = "") -> list[Document]:
    """MedTxt-CR's drugs and diseases, as published."""
    return keep_types(load_corpus("medtxt-cr", data_dir), (DRUG, DISEASE))


def keepha_ids(data_dir: str = "") -> set[str]:
    return {path.stem for path in data_path("japanese/keepha/case-reports", data_dir).iterdir()}


def ministry_names(data_dir: str = "") -> tuple[list[str], list[str]]:
    """The ingredients and the brands on the drug price list, as people write them."""
    rows = [row.cells for row in read_table(data_path("japanese/mhlw_drugs.csv", data_dir))]
    ingredients = {name for row in rows for name in short_forms(row["成分名"]) if "・" not in name}
    brands = {name for row in rows for name in short_forms(row["品名"])[-1:]}
    return sorted(ingredients), sorted(filter(_KATAKANA_NAME.fullmatch, brands - ingredients))


def _latin_names(kind: str, pattern: str, data_dir: str) -> list[str]:
    """Japanese doctors write some names in English."""
    names = sources.names(kind, data_path("lexicons", data_dir))
    return sorted({name.lower() for name in filter(re.compile(pattern).fullmatch, names)})


def _some(names: Sequence[str], count: int) -> list[str]:
    drawn = np.random.default_rng(0).choice(names, count, replace=False).tolist()
    return [name.capitalize() if number % 2 else name for number, name in enumerate(drawn)]


def prepare(folder: Path, data_dir: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # KEEPHA's reports stay out, so that the shipped model can be scored on them.
    scored = keepha_ids(data_dir)
    reports = [split_lists(report) for report in case_reports(data_dir) if report.id not in scored]
    formats.write(reports, folder / "reports.jsonl")
    ratings = data_path("japanese/CRADE.csv", data_dir)
    formats.write(with_weak_relations(reports, ratings), folder / "rated_reports.jsonl")

    ingredients, brands = ministry_names(data_dir)
    drugs, diseases = written_names("drug"), written_names("disease")
    latin_drugs = _latin_names("drug", r"[A-Za-z]{6,}", data_dir)
    latin_diseases = _latin_names("disease", r"[A-Za-z]{5,}( [A-Za-z]{4,})?", data_dir)
    # Swapped-in names follow the mix of real notes, in which classes and abbreviations are common.
    lists = {
        "drugs": [*ingredients, *brands, *drugs, *latin_drugs],
        "diseases": [*diseases, *latin_diseases],
        "swapped_drugs": [*ingredients, *brands[::2], *5 * drugs, *_some(latin_drugs, 400)],
        "swapped_diseases": [*diseases, *_some(latin_diseases, 80)],
    }
    for stem, names in lists.items():
        (folder / f"{stem}.txt").write_text("\n".join(names) + "\n", encoding="utf-8")

    notes = load_notes()
    kinds = {DRUG: [*ingredients, *drugs], DISEASE: diseases}
    for mention in (mention for note in notes for mention in note.mentions):
        kinds[mention.type].append(normalise(mention.text))
    vectors = shrink_vectors([note.text for note in notes], kinds)
    np.savez(folder / "vectors.npz", allow_pickle=False, **vectors.arrays)


if __name__ == "__main__":
    prepare(Path(sys.argv[1]))
