import csv
import json

import openpyxl
import pytest

from chemextract.document import Abbreviation, Document, Mention, Section
from chemextract.errors import UsageError
from chemextract.jobs.compound_files import choose_writer
from chemextract.jobs.compounds import find_compounds
from chemextract.linking.structures import Structure

ETHANOL = Structure("CCO", "LFQSCWFLJHTTHZ-UHFFFAOYSA-N", 702, "PubChem, by name")
PHENOL = Structure("Oc1ccccc1", "ISWSIDIOOBJBQZ-UHFFFAOYSA-N", 996, "PubChem, by name")
PHENOLATE = Structure("[Na+].[O-]c1ccccc1", "NESLWCLHZZISNB-UHFFFAOYSA-M", None, "OPSIN")
KNOWN = {"ethanol": ETHANOL, "ethyl alcohol": ETHANOL, "sodium phenolate": PHENOLATE}
KNOWN |= {"phenol": PHENOL, "phenols": PHENOL}


def structures(queries):
    return [KNOWN.get(name.lower()) for name, _ in queries]


def document(id, *names, **fields):
    """A text that lists the names. Each is a string, or a string and its mention's fields."""
    text, mentions = "We used ", []
    for name, own in ((item, {}) if isinstance(item, str) else item for item in names):
        own = {"type": "Chemical", "subtype": "TRIVIAL", **own}
        mentions.append(Mention(len(text), len(text) + len(name), name, **own))
        text += f"{name}, "
    return Document(text + "and no more.", id, tuple(mentions), **fields)


def test_rows_merge_by_inchikey_else_id_else_name_under_keys_that_ignore_the_order():
    documents = [
        document(
            "a", "Ethanol", ("Foo", {"ids": ("X:1",)}), "ZK‑12", ("pain", {"type": "Disease"})
        ),
        document("b", "ethyl alcohol", "ethanol", ("Bar", {"ids": ("X:1",)}), "zk 12"),
        document("c", "ZK-12"),
    ]
    forward, backward = (find_compounds(d, structures) for d in (documents, documents[::-1]))
    rows = {row.key: (row.name, row.mentions, len(row.places)) for row in forward}
    assert rows[ETHANOL.inchikey] == ("ethanol", 3, 2)
    assert rows["X:1"] == ("Bar", 2, 2)
    assert rows["NAME:zk12"] == ("ZK-12", 3, 3)
    assert [(row.key, row.name) for row in forward] == [(row.key, row.name) for row in backward]
    assert sum(row.mentions for row in forward) == 8


def test_a_family_gets_no_structure_and_a_salt_its_own_name():
    linked = {"ids": ("MESH:D019800",), "preferred_name": "Phenol"}
    names = ("phenols", {**linked, "subtype": "FAMILY"}), ("phenol", linked)
    rows = find_compounds([document("a", *names, ("sodium phenolate", linked))], structures)
    assert {row.name: (row.kind, row.structure) for row in rows} == {
        "phenols": ("family", None),
        "Phenol": ("compound", PHENOL),
        "sodium phenolate": ("compound", PHENOLATE),
    }


def test_an_abbreviation_means_what_its_own_document_says():
    def defining(id, long):
        pair = Abbreviation("EA", long, (0, 0), (0, 0))
        return document(id, long, ("EA", {"subtype": "ABBREVIATION"}), abbreviations=(pair,))

    rows = find_compounds(
        [defining("a", "ethyl alcohol"), defining("b", "ellagic acid")], structures
    )
    assert {row.name: (dict(row.abbreviations), row.structure) for row in rows} == {
        "ethyl alcohol": ({"EA": 1}, ETHANOL),
        "ellagic acid": ({"EA": 1}, None),
    }


def test_documents_that_share_an_id_are_two_but_a_repeated_citation_is_one():
    cited = document("7", "ethanol", meta={"pmid": "7"})
    [row] = find_compounds([document("1", "ethanol")] * 2 + [cited] * 2, structures)
    assert [source.id for source in row.places] == ["1", "1", "7"]


@pytest.fixture
def written(tmp_path):
    sections = (Section("title", 0, 16), Section("claim", 17, 40))
    source = document("$$$$", "ethanol", "ethanol", "=1+<i>", sections=sections)

    def write(name):
        choose_writer(tmp_path / name)(find_compounds([source], structures), tmp_path / name)
        return tmp_path / name

    return write


def test_tables_hold_the_same_rows_and_no_formula(written):
    with written("c.CSV").open(encoding="utf-8-sig", newline="") as stream:
        first, second = csv.DictReader(stream)
    assert (first["smiles"], first["pubchem_cid"], first["sections"]) == (
        "CCO",
        "702",
        "title; claim",
    )
    assert (first["example"], second["name"]) == ("We used ethanol,", "'=1+<i>")
    record = json.loads(written("c.jsonl").read_text(encoding="utf-8").splitlines()[0])
    assert (record["pubchem_cid"], record["sections"]) == (702, ["title", "claim"])
    book = openpyxl.load_workbook(written("c.xlsx"))
    assert (book["compounds"]["A3"].value, book["compounds"]["A3"].data_type) == ("=1+<i>", "s")
    assert [cell.value for cell in book["documents"][2]][1:5] == [
        "ethanol",
        "$$$$",
        "title; claim",
        2,
    ]
    page = written("c.html").read_text(encoding="utf-8")
    assert "=1+&lt;i&gt;" in page and "=1+<i>" not in page


def test_sdf_reads_back_to_the_same_molecule_and_the_page_draws_it(written):
    chem = pytest.importorskip("rdkit.Chem")
    [molecule] = chem.SDMolSupplier(str(written("c.sdf")))
    assert chem.MolToInchiKey(molecule) == molecule.GetProp("key") == ETHANOL.inchikey
    assert written("c.html").read_text(encoding="utf-8").count('<img src="data:image/svg') == 1


def test_an_unknown_extension_names_the_known_ones(tmp_path):
    with pytest.raises(UsageError, match=r"\.xlsx, \.csv"):
        choose_writer(tmp_path / "compounds.xls")
