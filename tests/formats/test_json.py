import json

import pytest

from chemextract.document import Document
from chemextract.formats import jsonl, source


def test_only_text_is_needed_and_unknown_fields_are_kept(read):
    content = '{"text": "a", "ward": 3, "model": "X1", "dose": NaN}\n\n{"id": 0, "text": ""}'
    first, second = read("notes.jsonl", content)
    assert (first.id, second.id) == ("1", "0")
    assert [first.meta[key] for key in ("ward", "model", "dose")] == [3, "X1", None]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "not valid JSON"),
        ("[1]", '"text"'),
        ('{"text": 5}', '"text"'),
        ('{"text": "a", "mentions": [{"start": 0, "end": 2, "type": "X"}]}', "ends at 2"),
        ('{"text": "a", "mentions": [{"start": "0", "end": 1}]}', '"start" must be a whole'),
        ('{"text": "a", "mentions": [{"start": 1e999, "end": 1}]}', '"start" must be a whole'),
        ('{"text": "ab", "mentions": [{"start": 0, "end": 1, "text": "b"}]}', "mention is 'b'"),
        ('{"text": "a", "relations": [{"type": "R", "drug": 0, "effect": 1}]}', "positions"),
        ('{"text": "a", "sections": ["title"]}', "must be a JSON object"),
    ],
)
def test_a_bad_line_is_reported_and_the_others_are_read(read_past_faults, line, cause):
    ids, [error] = read_past_faults("a.jsonl", f'{{"text": "x"}}\n{line}\n{{"text": "y"}}\n')
    assert ids == ["1", "3"]
    assert "a.jsonl, line 2" in error and cause in error


def test_other_fields_can_hold_the_text(read):
    line = '{"Title": "Urea", "abstract": "It rose.", "memo": "Zinc"}'
    assert read("a.jsonl", line)[0].text == "Urea\nIt rose."
    assert read("a.jsonl", line, text_columns=["memo"])[0].text == "Zinc"


@pytest.mark.parametrize("block_size", [3, 7, 64])
def test_an_array_is_read_wherever_the_blocks_end(read, block_size, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    records = [{"text": f'é😀"{n}', "dose": 1234.5e-7, "given": True} for n in range(9)]
    documents = read("a.json", json.dumps(records, indent=1), format="json")
    assert [(d.text, d.meta["dose"]) for d in documents] == [
        (r["text"], r["dose"]) for r in records
    ]


def test_an_array_that_is_cut_short_gives_its_whole_records(read_past_faults):
    ids, [error] = read_past_faults("a.json", '[{"text": "a"},\n{"text": "b"},\n{"text": "c')
    assert ids == ["1", "2"] and "line 3" in error


def test_output_is_one_inert_line_whatever_the_text_holds():
    text = "発疹\u2028\x85\x9b\x1b\ud83d"
    line = jsonl.encode(Document(text)).decode()
    assert line[:-1].isprintable() and "発疹" in line
    assert json.loads(line)["text"] == text
