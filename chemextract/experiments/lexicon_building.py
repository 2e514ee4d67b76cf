"""Rebuilds the part "lexicon" of a model: names, similar diseases and structures."""

import collections
import gc
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from chemextract import store
from chemextract.document import Document
from chemextract.errors import ChemextractError
from chemextract.experiments.corpora import data_path, load_corpus
from chemextract.experiments.evaluation import read_renamed_ids
from chemextract.lexicon.tables import KeyTable
from chemextract.linking import chemicals, diseases, index_building
from chemextract.linking.index import PART, Index, Space
from chemextract.linking.index_building import Annotation, Lexicons
from chemextract.linking.similar_building import Stems
from chemextract.linking.similar_training import train_similar
from chemextract.linking.structures_building import structure_files
from chemextract.linking.words import stems
from chemextract.text.abbreviations import find_abbreviations

ANNOTATED = (
    *("bc5cdr:train", "bc5cdr:extra"),
    *("ncbi-disease:train", "ncbi-disease:dev", "ncbi-disease:test"),
)
UNLABELLED = ("unlabelled:abstracts", "chemdner:train", "drugprot")
# An annotator's word counts for more than a definition that was looked up.
_ANNOTATED_VOTES = 2


def retired_ids(data_dir: str = "") -> dict[str, str]:
    """The MeSH ids in BC5CDR that have since been replaced, with today's."""
    return read_renamed_ids(data_path("bc5cdr/retired_ids.tsv", data_dir))


def build_lexicon(model_folder: Path, data_dir: str = "") -> None:
    folder = data_path("lexicons", data_dir)
    lexicons = index_building.read_lexicons(folder)
    numbers = dict(lexicons.numbers)
    numbers.update(
        {old: numbers[new] for old, new in retired_ids(data_dir).items() if new in numbers}
    )
    annotated = index_building.annotations(_documents(ANNOTATED, data_dir), numbers)
    files = compile_index(lexicons, annotated, _documents(UNLABELLED, data_dir))
    store.save_part(
        model_folder,
        PART,
        "en",
        files | structure_files(folder, lexicons.concepts, lexicons.compounds),
    )


def compile_index(
    lexicons: Lexicons, annotated: Sequence[Annotation], unlabelled: Iterable[Document]
) -> dict:
    """The files that `Linker` reads."""
    entries = index_building.lexicon_entries(lexicons) + index_building.annotated_entries(annotated)
    files = index_building.index_files(lexicons, entries)
    uses = [(a.text, a.is_disease, a.concepts) for a in annotated if chemicals.is_acronym(a.text)]
    uses = [*uses * _ANNOTATED_VOTES, *defined_acronyms(Index(files), unlabelled)]
    files["names.bin"] = KeyTable.merge(files["names.bin"], index_building.acronym_entries(uses))
    synonyms: dict[int, set[Stems]] = collections.defaultdict(set)
    for name in lexicons.names:
        if name.space == Space.DISEASE and not chemicals.is_acronym(name.text):
            synonyms[name.concept].add(frozenset(stems(name.text)))
    # Supplementary records are rare syndromes, which a loosely worded name seldom means.
    searched = [number for number in synonyms if lexicons.concepts[number].id[0] == "D"]
    return files | {"similar.npz": train_similar(synonyms, searched, annotated)}


def defined_acronyms(
    index: Index, documents: Iterable[Document]
) -> Iterator[tuple[str, bool, tuple[int, ...]]]:
    """Each acronym that a document defines, with the concepts of its long form."""
    for document in documents:
        for short, long in {(p.short, p.long) for p in find_abbreviations(document.text)}:
            if chemicals.is_acronym(short):
                disease = diseases.link_known(index, long)
                hit = disease or chemicals.link_chemical(index, long)
                yield short, bool(disease), hit.concepts if hit else ()


def _documents(corpora: Sequence[str], data_dir: str) -> Iterator[Document]:
    tested = set(data_path("test_pmids.txt", data_dir).read_text(encoding="utf-8").split())
    for corpus in corpora:
        yield from (one for one in load_corpus(corpus, data_dir) if one.id not in tested)


if __name__ == "__main__":
    # Millions of small objects are made and none is garbage.
    gc.disable()
    try:
        build_lexicon(Path(sys.argv[1]))
    except ChemextractError as error:
        sys.exit(f"chemextract: {error}")
