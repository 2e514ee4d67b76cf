"""Choosing a writer, safe output, result tables and the terminal view."""

import csv
import gzip
import re

import openpyxl
import pytest

from chemextract import formats
from chemextract.document import Document, Mention, Relation
from chemextract.errors import UsageError
from chemextract.formats import workbook
from chemextract.formats.evidence import MAX_CONTEXT, Evidence
from chemextract.formats.spreadsheet import Table, write_tables

NOTE = Document(
    "経過は良好。ヘパリンを投与。発疹が出た。退院した。",
    "007",
    (
        Mention(6, 10, "ヘパリン", "Drug", 0.98761, ("MESH:D006493",)),
        Mention(14, 16, "発疹", "Disease"),
    ),
    (Relation("AdverseEffect", 0, 1, 0.5, 1),),
    {"source": "a.csv", "row": 2, "columns": {"type": "=1+1"}, "keywords": ["a", "b"]},
)


def csv_rows(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        ("A.JSONL.GZ", "jsonl"),
        ("a.bioc.json", "bioc-json"),
        ("a.pubtator.txt", "pubtator"),
        ("a.relations.csv", "relations-csv"),
    ],
)
def test_the_extension_chooses_the_format(name, chosen):
    assert formats.choose_writer(name).name == chosen


def test_an_unknown_format_or_an_unwritable_place_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="--to"):
        formats.choose_writer("a.docx")
    with pytest.raises(UsageError, match="is a folder"):
        formats.write([], tmp_path, "jsonl")
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="cannot be written"):
        formats.write([], tmp_path / "file" / "a.jsonl")


@pytest.mark.parametrize("name", formats.WRITERS)
def test_an_interrupted_run_leaves_the_earlier_output_and_nothing_else(tmp_path, name):
    def interrupted():
        yield NOTE
        raise KeyboardInterrupt

    path = tmp_path / "out"
    if name != "brat":
        path.write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        formats.write(interrupted(), path, name)
    assert [p.read_bytes() for p in tmp_path.iterdir()] == ([] if name == "brat" else [b"earlier"])


def test_gz_is_compressed_and_a_pipe_gets_json_lines(tmp_path, capsysbinary):
    formats.write([NOTE], tmp_path / "a.jsonl.gz")
    formats.write([NOTE], None)
    assert gzip.decompress((tmp_path / "a.jsonl.gz").read_bytes()) == capsysbinary.readouterr().out


def test_csv_has_mentions_and_relations_with_their_sentences_and_metadata(tmp_path):
    late = Document("Urea", "8", (Mention(0, 4, "Urea", "Chemical"),), meta={"doi": "10.1/x"})
    formats.write([NOTE, late], tmp_path / "out.csv")
    heparin, _, urea = csv_rows(tmp_path / "out.csv")
    assert (heparin["sentence"], heparin["score"], heparin["row"]) == (
        "ヘパリンを投与。",
        "0.9876",
        "2",
    )
    assert (heparin["type"], heparin["type (input)"], urea["doi"]) == ("Drug", "'=1+1", "10.1/x")
    [beside] = formats.companions(tmp_path / "out.csv")
    [relation] = csv_rows(beside)
    assert (relation["drug"], relation["evidence"]) == ("ヘパリン", "ヘパリンを投与。発疹が出た。")


def test_the_workbook_has_three_sheets_and_keeps_text_as_text(tmp_path):
    formats.write([NOTE, Document("Nothing.", "8")], tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [(s.title, s.max_row) for s in book] == [
        ("Mentions", 3),
        ("Relations", 2),
        ("Documents", 3),
    ]
    first = {head.value: cell for head, cell in zip(*list(book["Mentions"])[:2], strict=True)}
    assert [first[key].value for key in ("document", "start", "type (input)")] == ["007", 6, "=1+1"]
    assert first["type (input)"].data_type == "s"
    assert "a; b" in list(book["Documents"].values)[1]


@pytest.mark.parametrize("cell", ["=A1", "+1", "-1", "@x", "\t=1", " =1", "＝1", "\r1"])
def test_no_csv_cell_or_header_is_a_live_formula(tmp_path, cell):
    write_tables(tmp_path / "t.csv", {"t": Table([cell, "n"], [[cell, -1]])})
    assert csv_rows(tmp_path / "t.csv") == [{f"'{cell}": f"'{cell}", "n": "-1"}]


def test_a_workbook_stays_within_excels_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_SHEET_ROWS", 3)
    rows = [["😀" * 20_000], ["a\x00<b>"], [float("nan")], [True], [1]]
    write_tables(tmp_path / "t.xlsx", {"a/b": Table(["x"], rows)})
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert book.sheetnames == ["a b", "a b 2", "a b 3"]
    long, *rest = [row[0] for sheet in book for row in list(sheet.values)[1:]]
    assert len(long.encode("utf-16-le")) <= 2 * 32_767 and long.endswith("…")
    assert rest == ["a <b>", None, True, 1]


def test_evidence_from_an_endless_sentence_is_bounded():
    document = Document("urea, " * 1000, mentions=(Mention(3000, 3004, "urea", "Chemical"),))
    assert Evidence(document).of_mention(document.mentions[0]) == (
        3000 - MAX_CONTEXT,
        3004 + MAX_CONTEXT,
    )


def test_the_terminal_view_is_plain_in_a_pipe_and_coloured_on_request(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    formats.write([NOTE], None, "terminal")
    plain = capsys.readouterr().out
    assert NOTE.text in plain and "ヘパリン → 発疹  AdverseEffect  0.50" in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    formats.write([NOTE], None, "terminal")
    coloured = capsys.readouterr().out
    assert coloured != plain == re.sub("\x1b\\[[0-9;]*m", "", coloured)


def test_control_characters_in_any_field_do_not_reach_the_terminal(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    live = "\x1b[2J\x07\x08\x9b\u202e\r"
    mention = Mention(0, len(live), live, live, ids=(live,), assertion=live, preferred_name=live)
    document = Document(live * 2, live, (mention,), (Relation(live, 0, 0),), {"source": live})
    formats.write([document], None, "terminal")
    shown = re.sub("\x1b\\[[0-9;]*m", "", capsys.readouterr().out)
    assert shown.replace("\n", "").isprintable() and "␛[2J" in shown
