"""Reading tables as people save them."""

import datetime
import io

import openpyxl
import pytest

from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.table import read_cells, read_table

NOTES = [("n1", "Urea, then zinc; no rash."), ("n2", 'He said "stop".')]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("header", ["text", "Case history"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,{}\nn1,"Urea, then zinc; no rash."\nn2,"He said ""stop""."'),
        ("A.CSV", 'id;{}\r\nn1;"Urea, then zinc; no rash."\r\n;\r\n\r\nn2;He said "stop".\r\n'),
        ("a.csv", 'sep=|\nid|{}\nn1|Urea, then zinc; no rash.\nn2|He said "stop".\n'),
        (
            "a.csv",
            'Ward 3, May\n\n ID , {} ,\nn1, "Urea, then zinc; no rash.",\nn2, He said "stop".,\n',
        ),
        (
            "a.tsv",
            'Notes\t\n\t\nid\t{}\nn1\tUrea, then zinc; no rash.\nid\t{}\nn2\tHe said "stop".\n',
        ),
    ],
)
def test_every_layout_gives_the_same_documents(read, name, content, header):
    assert [(d.id, d.text) for d in read(name, content.replace("{}", header))] == NOTES


def test_excels_unicode_text_is_a_table(read):
    content = "番号\t本文\r\n1\tヘパリンを投与。\r\n".encode("utf-16")
    assert [d.text for d in read("notes.txt", content)] == ["ヘパリンを投与。"]


def test_rows_keep_their_number_and_other_columns(read):
    content = 'Ward list\n患者,所見,経過\n007,"発疹\nあり",軽快\n008,,\n'.encode("cp932")
    first, second = read("a.csv", content)
    assert [(s.name, first.text[s.start : s.end]) for s in first.sections] == [
        ("所見", "発疹\nあり"),
        ("経過", "軽快"),
    ]
    assert (first.id, first.meta["row"], first.meta["columns"]) == ("3", 3, {"患者": "007"})
    assert (second.text, second.meta["row"]) == ("", 4)


def test_the_default_is_title_and_abstract_and_the_option_overrides_it(read):
    content = "Authors,Title,Abstract,Funding text,DOI\n"
    content += "A B C D E F,On urea,It rose.,Paid for by a fund or two,10.1/x\n"
    [document] = read("a.csv", content)
    assert (document.text, document.meta["doi"]) == ("On urea\nIt rose.", "10.1/x")
    assert read("a.csv", content, text_columns=["funding_text", "TITLE"])[0].text.endswith(
        "two\nOn urea"
    )


def test_an_unclear_or_absent_column_names_the_choices_and_the_flag(read):
    with pytest.raises(InputError, match="unclear.*'before', 'after' with --text_column"):
        read("a.csv", "before,after\nurea,zinc\n")
    with pytest.raises(InputError, match="no column 'txt'; --text_column takes 'id', 'text'"):
        read("a.csv", "id,text\n1,urea\n", text_columns=["txt"])


def test_a_table_without_a_header_loses_no_row(read):
    documents = read("a.csv", "1,Urea rose after the dose.\n2,Zinc fell.\n")
    assert [d.text for d in documents] == ["Urea rose after the dose.", "Zinc fell."]


def test_one_column_needs_no_quotation_marks(read):
    documents = read("a.csv", "text\nUrea, then zinc.\n2,4-D rose.\nNone.\n")
    assert [d.text for d in documents] == ["Urea, then zinc.", "2,4-D rose.", "None."]


def test_a_quotation_mark_is_text_in_a_tsv(read):
    documents = read("a.tsv", 'id\ttext\n1\t"Statin" use\n2\t"Open\n3\tZinc\n')
    assert [d.text for d in documents] == ['"Statin" use', '"Open', "Zinc"]


@pytest.mark.parametrize(("row", "cause"), [('b,"Urea', "not closed"), ("b,2,4-D", "has 3 cells")])
def test_a_bad_row_is_reported_and_swallows_no_other(read_past_faults, row, cause):
    ids, [error] = read_past_faults("a.csv", f'id,text\na,x\n{row}\nc,y\nd,"z"\n')
    assert ids == ["a", "c", "d"] and "a.csv, row 3" in error and cause in error


def test_every_visible_sheet_with_text_is_read(read):
    day = datetime.datetime(2024, 5, 1)
    content = workbook(
        Totals=[["year", "count"], [2024, 2]],
        May=[
            ["Ward 3"],
            [],
            [None, "day", "note"],
            [None, day, "Urea_x000D_\nrose."],
            [],
            [None, 7.0, 5],
        ],
        ReadMe=[["Notes"], ["Exported in May."]],
        Hidden=[["note"], ["Old"]],
        June=[["note"], ["Zinc"]],
    )
    documents = read("A.XLSX", content)
    assert [(d.id, d.text) for d in documents] == [
        ("May:4", "Urea\r\nrose."),
        ("May:6", "5"),
        ("June:2", "Zinc"),
    ]
    assert [d.meta.get("columns") for d in documents] == [{"day": "2024-05-01"}, {"day": "7"}, None]


def test_a_damaged_or_oversized_workbook_is_named(read, monkeypatch):
    content = workbook(May=[["note"], ["Zinc"]])
    with pytest.raises(InputError, match="workbook is damaged"):
        read("a.xlsx", content[:-100])
    monkeypatch.setattr(limits, "MAX_WORKBOOK_SIZE", 1000)
    with pytest.raises(InputError, match="workbook is too large"):
        read("a.xlsx", content)


def test_other_modules_can_read_rows_by_header_or_raw(saved):
    path = saved("list.csv", "Products;May\nName;Name;\nAspirin;ASA;x\n")
    [row] = read_table(path, expected=["name"])
    assert (row.number, row.cells) == (3, {"Name": "Aspirin", "Name (B)": "ASA", "C": "x"})
    names = saved("names.txt", "2,4-D\nurea\nzinc\n")
    assert [line.cells for line in read_cells(names)] == [["2,4-D"], ["urea"], ["zinc"]]


@pytest.mark.parametrize(("content", "cause"), [("", "is empty"), ("id,text\n", "no rows")])
def test_a_failed_export_is_no_empty_result(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read("a.csv", content)
