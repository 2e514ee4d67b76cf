"""The two guides' commands, run with the shipped models."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from chemextract.cli.main import main
from chemextract.linking import opsin

EXAMPLES = Path(__file__).parents[2] / "examples"
PRODUCTS = EXAMPLES / "screen" / "products.csv"
WEEK = EXAMPLES / "screen" / "week.ris"
NEW_NAME = "4-chloro-N-(3-fluoro-4-methoxyphenyl)benzamide"


def compounds(tmp_path, *flags):
    output = tmp_path / "compounds.jsonl"
    assert main(["compounds", str(EXAMPLES / "compounds"), f"--output={output}", *flags]) == 0
    rows = map(json.loads, output.read_text(encoding="utf-8").splitlines())
    return {row["name"].lower(): row for row in rows}


def screened(tmp_path, *arguments, status=0):
    output = tmp_path / "week.csv"
    assert main(["screen", *map(str, arguments), f"--output={output}"]) == status
    with output.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_compounds_merges_names_and_tells_families_apart(tmp_path):
    rows = compounds(tmp_path, "--noopsin")
    assert (rows["ethanol"]["pubchem_cid"], rows["ethanol"]["document_count"]) == (702, 2)
    assert rows["ethanol"]["spellings"] == ["ethanol", "ethyl alcohol"]
    assert rows["ibuprofen"]["sections"] == ["title", "abstract", "claim"]
    assert rows["tetrahydrofuran"]["abbreviations"] == ["THF"]
    assert (rows["flavonoids"]["kind"], rows["flavonoids"]["smiles"]) == ("family", None)
    assert rows[NEW_NAME.lower()]["smiles"] is None


@pytest.mark.skipif(not (opsin.is_installed() and shutil.which("java")), reason="needs OPSIN")
def test_opsin_gives_a_new_name_its_structure(tmp_path):
    chem = pytest.importorskip("rdkit.Chem")
    row = compounds(tmp_path)[NEW_NAME.lower()]
    expected = chem.MolToInchiKey(chem.MolFromSmiles("COc1ccc(NC(=O)c2ccc(Cl)cc2)cc1F"))
    assert (row["key"], row["structure_source"]) == (expected, "OPSIN")


def test_screen_lists_every_watched_product_with_harm_first(tmp_path):
    rows = screened(tmp_path, WEEK, f"--products={PRODUCTS}")
    by_number = {int(row["doi"].rpartition(".")[2]): row for row in rows}
    assert sorted(by_number) == [1, 2, 3, 4, 5, 6, 7, 8, 10, 11]
    assert list(by_number)[-3:] == [4, 8, 11]
    assert (by_number[7]["product"], by_number[7]["status"]) == ("atorvastatin", "effect found")
    assert "Rhabdomyolysis" in by_number[7]["effects"]
    assert by_number[5]["note"].startswith("No abstract")
    assert by_number[11]["status"] == "not screened"


def test_an_unreadable_file_is_a_row_and_an_unknown_product_a_message(tmp_path, capsys):
    (tmp_path / "list.txt").write_text("Zorbex\ncisplatin\n", encoding="utf-8")
    (tmp_path / "note.txt").write_text("Zorbex caused a rash.", encoding="utf-8")
    files = tmp_path / "note.txt", tmp_path / "gone.xml"
    found, unread = screened(tmp_path, *files, f"--products={tmp_path / 'list.txt'}", status=1)
    assert (found["product"], unread["status"]) == ("Zorbex", "not screened")
    assert "gone.xml" in unread["note"]
    assert "names that you listed: Zorbex." in capsys.readouterr().err


def test_japanese_notes_keep_their_patient_columns(tmp_path):
    pytest.importorskip("sudachipy")
    book = openpyxl.Workbook()
    book.active.append(["患者ID", "病棟", "経過記録"])
    book.active.append(["0012", "3東", "本日よりリハビリを開始した。食事は全量摂取。"])
    book.active.append(["0034", "5西", "ﾛｷｿﾆﾝ内服後に皮疹が出現したため、同薬を中止した。"])
    book.save(tmp_path / "notes.xlsx")
    products = tmp_path / "製品.csv"
    products.write_text("製品名,成分名\nロキソニン錠60mg,ロキソプロフェン\n", encoding="utf-8")
    [row] = screened(tmp_path, tmp_path / "notes.xlsx", f"--products={products}")
    assert (row["病棟"], row["患者ID"], row["row"]) == ("5西", "0034", "3")
    assert (row["product"], row["effects"]) == ("ロキソプロフェン", "皮疹")


def test_screen_refuses_to_run_without_products_or_to_overwrite_them(tmp_path):
    products = shutil.copy(PRODUCTS, tmp_path)
    assert main(["screen", str(WEEK)]) == 2
    assert main(["screen", str(WEEK), f"--products={products}", f"--output={products}"]) == 2
    assert Path(products).read_bytes() == PRODUCTS.read_bytes()
