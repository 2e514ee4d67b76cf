"""Folders, streams, recognition and limits."""

import gzip
import io
import subprocess
import sys
import tracemalloc

import pytest

from chemextract import formats
from chemextract.errors import InputError, UsageError
from chemextract.formats import limits
from chemextract.formats.source import BLOCK_SIZE

CITATION = (
    "<MedlineCitation><PMID>1</PMID><Article><ArticleTitle>{}</ArticleTitle></Article>"
    "</MedlineCitation>"
)
# In each layout, {} stands for the document's text.
LAYOUTS = {
    "text": "{}",
    "jsonl": '{"id": "1", "text": "{}"}\n',
    "json": '[\n {\n  "text": "{}"\n }\n]',
    "table": "id,text\n1,{}\n",
    "pubmed": f"<?xml version='1.0'?>\n<MedlineCitationSet>{CITATION}</MedlineCitationSet>",
    "medline": "PMID- 1\nTI  - {}\n",
    "ris": "TY  - JOUR\nTI  - {}\nER  - \n",
    "jats": "<article><body><p>{}</p></body></article>",
    "uspto": "<us-patent-grant><abstract><p>{}</p></abstract></us-patent-grant>",
    "html": "<!DOCTYPE html><html><body><p>{}</p></body></html>",
    "pubtator": "1|t|{}\n1|a|\n",
    "bioc-xml": (
        "<collection><document><id>1</id><passage><offset>0</offset><text>{}</text></passage>"
        "</document></collection>"
    ),
    "bioc-json": '{"documents": [{"id": "1", "passages": [{"offset": 0, "text": "{}"}]}]}',
    "conll": "-DOCSTART- O\n\n{} O\n",
    "chemdner": "12345\t{}\t\n",
}
SAVED_AS = {
    "as is": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "classic mac": lambda text: text.replace("\n", "\r").encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_format_is_recognised_on_standard_input_however_it_was_saved(name, way, monkeypatch):
    content = SAVED_AS[way](LAYOUTS[name].replace("{}", "Caféine"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [(d.text, d.meta["source"]) for d in formats.read("-")] == [
        ("Caféine", "standard input")
    ]


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_format_can_be_named(read, name):
    [document] = read("DATA.BIN", LAYOUTS[name].replace("{}", "urea"), format=name)
    assert document.text == "urea"


@pytest.mark.parametrize(
    "text",
    [
        "<5 mg of urea was given.",
        "[1] Urea, a note, text and more.",
        "{urea} was given",
        "Plan\nBlood type O\nGive urea\n",
        "Note, however, that urea rose.\nIt fell.",
        "PK data: urea",
        "",
    ],
)
def test_prose_that_resembles_a_format_stays_text(read, text):
    assert [document.text for document in read("note.txt", text)] == [text]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"{\\rtf1 urea}", "rich text"),
        (b"\xd0\xcf\x11\xe0\xa1", "Office file"),
        (b"<?xml version='1.0'?><shop/>", "--from=html"),
        (bytes(range(256)) * 4, "--encoding|binary"),
        (gzip.compress(b"urea " * 99)[:-12], "cut short"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read("input.dat", content)


def test_a_folder_is_read_in_order_past_a_bad_file_and_without_its_clutter(saved, tmp_path):
    for name in ("b.TXT", "a.txt", "sub/c.txt", ".DS_Store", "~$a.xlsx", "Thumbs.db", "f1.jpg"):
        saved(name, "urea")
    saved("a.ann", "T1\tChemical 0 4\turea\n")
    saved("annotation.conf", "[entities]")
    saved("b.json", "{broken")
    errors, sizes = [], []
    documents = list(formats.read(tmp_path, on_error=errors.append, on_progress=sizes.append))
    assert [(d.id, len(d.mentions)) for d in documents] == [("a", 1), ("b", 0), ("c", 0)]
    assert len(errors) == 1 and "b.json, line 1" in str(errors[0])
    assert sum(sizes) == sum(path.stat().st_size for path in formats.list_files(tmp_path))
    assert formats.companions(tmp_path / "a.txt") == [tmp_path / "a.ann"]


def test_a_missing_path_an_empty_folder_and_an_unknown_format_are_named(tmp_path):
    with pytest.raises(InputError, match="absent.txt: there is no such file"):
        list(formats.read(tmp_path / "absent.txt"))
    with pytest.raises(InputError, match="holds no documents"):
        list(formats.read(tmp_path))
    with pytest.raises(UsageError, match="--from takes text, jsonl"):
        formats.read(tmp_path, format="word")


def test_twenty_million_characters_are_one_document(read):
    text = "urea " * 4_000_000 + "end"
    for name in ("text", "jats"):
        assert read("long", LAYOUTS[name].replace("{}", text))[0].text == text


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_document_past_the_limit_is_refused(read, name, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 1000)
    assert read("fits", LAYOUTS[name].replace("{}", "x" * 1000), format=name)
    with pytest.raises(InputError, match="too large"):
        read("long", LAYOUTS[name].replace("{}", "x" * 1001), format=name)


@pytest.mark.parametrize("name", LAYOUTS)
def test_an_endless_compressed_record_is_refused_before_it_is_unpacked(saved, name, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", BLOCK_SIZE)
    monkeypatch.setattr(limits, "MAX_RECORD_SIZE", 2 * BLOCK_SIZE)
    opening = gzip.compress(LAYOUTS[name].partition("{}")[0].encode())
    path = saved("endless.gz", opening + gzip.compress(b"x" * BLOCK_SIZE) * 4000)
    sizes = []
    with pytest.raises(InputError, match="too large"):
        list(formats.read(path, format=name, on_progress=sizes.append))
    assert sum(sizes) < path.stat().st_size / 4


@pytest.mark.parametrize("depth", [limits.MAX_DEPTH + 1, 100_000])
@pytest.mark.parametrize("name", ["jats", "html", "jsonl", "json"])
def test_deep_nesting_is_refused(read, name, depth):
    if name.startswith("json"):
        content = LAYOUTS[name].replace('"{}"', f'"", "more": {"[" * depth}{"]" * depth}')
    else:
        content = LAYOUTS[name].replace("{}", f"{'<span>' * depth}urea{'</span>' * depth}")
    with pytest.raises(InputError, match="nested too deeply"):
        read("deep", content)


@pytest.mark.parametrize(
    ("opening", "record", "closing"),
    [
        ("<MedlineCitationSet>", CITATION, "</MedlineCitationSet>"),
        ('{"documents": [', '{"passages": [{"text": "{}"}]},', '{"passages": []}]}'),
        ("id,text\n", "1,{}\n", ""),
        *(("", LAYOUTS[name], "") for name in ("jsonl", "medline", "ris", "pubtator")),
    ],
)
def test_memory_does_not_grow_with_the_number_of_records(saved, opening, record, closing):
    def peak(count):
        path = saved("many", opening + record.replace("{}", "urea " * 800) * count + closing)
        tracemalloc.start()
        assert sum(1 for _ in formats.read(path)) >= count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(1200) < 1.3 * peak(400)


def test_reading_text_imports_no_format_library(saved):
    code = (
        "import sys; from chemextract import formats; list(formats.read(sys.argv[1]));"
        "print({'lxml', 'openpyxl', 'pypdfium2', 'charset_normalizer', 'numpy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, saved("a.txt", "β-carotene")]
    assert subprocess.check_output(command, text=True).strip() == "set()"
