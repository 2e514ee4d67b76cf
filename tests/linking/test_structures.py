import sys

import pytest

from chemextract.errors import UsageError
from chemextract.linking import opsin
from chemextract.linking.structures import StructureFinder

ASPIRIN = "BSYNRYMUTXBXSQ-UHFFFAOYSA-N"
needs_extra = pytest.mark.skipif(not opsin.is_installed(), reason="needs the extra `structures`")


@pytest.fixture(scope="module")
def finder(model):
    return StructureFinder.load(model, opsin=False)


def test_each_structure_says_where_it_came_from(finder):
    queries = [("Aspirin", ()), ("H₂O", ()), ("our tablet", ("MESH:D001241",)), ("zoramide", ())]
    by_name, by_formula, by_id, unknown = finder.find(queries)
    assert (by_name.inchikey, by_name.cid, by_name.source) == (ASPIRIN, 2244, "PubChem, by name")
    assert (by_formula.smiles, by_formula.source) == ("O", "PubChem, by formula")
    assert (by_id.inchikey, by_id.source) == (ASPIRIN, "PubChem, by MeSH id")
    assert unknown is None


@pytest.mark.parametrize(
    ("name", "smiles"),
    [("hexane", "CCCCCC"), ("O2", "O=O"), ("oxygen", "O=O"), ("K+", "[K+]")],
)
def test_a_name_does_not_get_a_radical_or_an_atom(finder, name, smiles):
    assert finder.by_name(name).smiles == smiles


def test_a_medicine_is_not_its_marketed_salt(finder):
    assert finder.by_name("atorvastatin").inchikey[:14] == "XUKUURHRXDUEBC"


@pytest.mark.parametrize(
    "query",
    [
        ("flavonoids", ("MESH:D005419",)),
        ("PVA", ("MESH:D011142",)),
        ("[3H]-aspirin", ("MESH:D001241",)),
        ("stainless steel", ("MESH:D013193",)),
    ],
)
def test_families_polymers_isotopes_and_alloys_get_none(finder, query):
    assert finder.find([query]) == [None]


@needs_extra
def test_opsin_reads_new_names_and_guesses_at_none(model):
    names = [
        "7-chloro-9-fluoro-\n3-iodoundecan-2-ol",
        "bromoiodododecane",
        "zoramide",
        "poly(propyleneoxy)",
        "(2R)-1-bromo-11-fluoroundecane",
    ]
    found = StructureFinder.load(model).find([(name, ()) for name in names])
    assert [one and (one.smiles, one.source) for one in found] == [
        ("CCC(F)CC(Cl)CCCC(I)C(C)O", "OPSIN"),
        None,
        None,
        None,
        ("FCCCCCCCCCCCBr", "OPSIN, without stereochemistry"),
    ]


@needs_extra
def test_missing_java_is_named_with_the_remedy(model, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(UsageError, match="install a Java runtime"):
        StructureFinder.load(model)


def test_a_java_that_fails_is_reported_in_its_own_words():
    command = [sys.executable, "-c", "raise SystemExit('Unable to locate a Java Runtime')"]
    with pytest.raises(UsageError, match="Unable to locate"):
        opsin.convert(command, ["ethanol"])
