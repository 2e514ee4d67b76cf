"""An index compiled from a made-up vocabulary links as the shipped one does."""

import pytest

from chemextract.document import Document, Mention
from chemextract.experiments.lexicon_building import compile_index
from chemextract.lexicon.sources import Concept
from chemextract.linking import Linker
from chemextract.linking.chemical_names import trusted_names
from chemextract.linking.index import Index, Name, Source, Space
from chemextract.linking.index_building import Lexicons, annotations

ORGANS = [first + last for first in ("zab", "kel", "mor", "tiv") for last in ("ork", "unt", "imp")]


def labelled(name, kind, identifier):
    return Document(name, mentions=(Mention(0, len(name), name, kind, ids=(identifier,)),))


@pytest.fixture(scope="module")
def files():
    concepts = [
        Concept(f"D{n}", f"{organ} blight", (), (), "disease") for n, organ in enumerate(ORGANS)
    ]
    concepts += [
        Concept(f"C{n}", name, (), (), "chemical") for n, name in enumerate(["zorol", "kelol"])
    ]
    numbers = {concept.id: number for number, concept in enumerate(concepts)}
    names = [
        Name(c.name, Space.DISEASE if c.id[0] == "D" else Space.CHEMICAL, number, Source.HEADING)
        for number, c in enumerate(concepts)
    ]
    names += [Name("contested", Space.CHEMICAL, numbers[c], Source.DRUG_LIST) for c in ("C0", "C1")]
    corpus = [
        labelled(f"{adjective} {organ} blight", "Disease", f"MESH:D{number}")
        for number, organ in enumerate(ORGANS)
        for adjective in (f"{organ}y{'x' * number}", f"dire{'q' * number}")
    ]
    corpus += [labelled(name, "Chemical", "MESH:C0") for name in ("secret brand", "kelol")]
    unlabelled = [Document("We gave zorol (ZRL).")] * 2 + [Document("We gave kelol (KLL).")]
    lexicons = Lexicons(concepts, numbers, names, bytes(len(concepts)), ())
    return compile_index(lexicons, annotations(corpus, numbers), unlabelled)


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("secret brand", "Chemical", ("MESH:C0",)),
        ("kelol", "Chemical", ("MESH:C1",)),
        ("contested", "Chemical", None),
        ("ZRL", "Chemical", ("MESH:C0",)),
        ("KLL", "Chemical", None),
        ("lingering zabunt blight", "Disease", ("MESH:D1",)),
    ],
)
def test_headings_outrank_annotators_and_doubtful_names_are_refused(files, name, kind, expected):
    link = Linker(Index(files), lambda: files["similar.npz"]).link_name(name, kind)
    assert (link and link.ids) == expected


def test_a_hidden_concept_uncovers_the_runner_up(files):
    hidden = frozenset([Index(files).numbers()["C1"]])
    assert Linker(Index(files, hidden)).link_name("kelol").ids == ("MESH:C0",)


def test_a_name_that_two_compounds_list_stays_with_its_owner():
    records = [("A", ["zorol", "kelol", "shared", "unii-123"]), ("B", ["kelol", "shared", "own"])]
    assert trusted_names(records, leading=1) == [["zorol"], ["kelol", "own"]]
