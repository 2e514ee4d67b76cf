"""What is written reads back, for any Unicode text."""

import dataclasses
import pickle
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract import formats
from chemextract.document import (
    Abbreviation,
    ConceptRelation,
    Document,
    Mention,
    ModelStamp,
    Relation,
    Section,
)

AWKWARD = "ab Z9.\n\r\t|<&\"'#-\x00\x1b\x85\u2028\ufeff\u200bµβ発疹。😀"
TEXTS = st.text(st.sampled_from(AWKWARD) | st.characters(), max_size=40)
IDS = st.lists(
    st.sampled_from(["MESH:D002945", "CHEBI:15365", "own-name"]), max_size=2, unique=True
)


@st.composite
def documents(draw, overlapping=True):
    text = draw(TEXTS)
    offsets = st.integers(0, len(text))
    edges = draw(st.lists(offsets, max_size=8))
    edges = edges if overlapping else sorted(edges)
    spans = sorted({tuple(sorted(pair)) for pair in zip(edges[::2], edges[1::2], strict=False)})
    mentions = tuple(
        Mention(
            start,
            end,
            text[start:end],
            draw(st.sampled_from(["Chemical", "Disease"])),
            draw(st.none() | st.floats(0, 1)),
            tuple(draw(IDS)),
            assertion=draw(st.sampled_from([None, "denied"])),
        )
        for start, end in spans
        if start < end
    )
    ends = st.integers(0, max(len(mentions) - 1, 0))
    pairs = draw(st.lists(st.tuples(ends, ends), max_size=2 * bool(mentions), unique=True))
    cut = draw(offsets)
    halves = (Section("title", 0, cut), Section("abstract", min(cut + 1, len(text)), len(text)))
    return Document(
        text,
        draw(st.text(st.sampled_from(AWKWARD + "/\\"), max_size=5)),
        mentions,
        tuple(Relation("AdverseEffect", *pair, 0.5, 1) for pair in pairs),
        {"source": "notes.csv", "row": 7, "columns": {"ward": "<3>"}},
        draw(st.sampled_from([(), halves])),
    )


def written_and_read(originals, name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"out{formats.WRITERS[name]}")
        formats.write(originals, path, name)
        return list(formats.read(path))


def labels(document):
    return [(m.start, m.end, m.type, m.ids) for m in document.mentions]


def visible(text):
    return [(at, c) for at, c in enumerate(text) if c.isprintable() and c not in " ?"]


@given(st.lists(documents(), min_size=1, max_size=3))
def test_json_lines_keeps_everything(originals):
    assert written_and_read(originals, "jsonl") == originals


@pytest.mark.parametrize("name", ["pubtator", "bioc-xml", "bioc-json", "brat"])
@given(original=documents())
def test_standoff_formats_keep_offsets_types_and_ids(name, original):
    [copy] = written_and_read([original], name)
    assert labels(copy) == labels(original)
    assert visible(copy.text) == visible(original.text)
    assert all(m.text == copy.text[m.start : m.end] for m in copy.mentions)
    if name != "pubtator":
        pairs = [[(r.type, r.drug, r.effect) for r in d.relations] for d in (copy, original)]
        assert pairs[0] == pairs[1]
        assert [m.assertion for m in copy.mentions] == [m.assertion for m in original.mentions]
    if name.startswith("bioc"):
        assert (copy.meta, copy.relations) == (original.meta, original.relations)
        assert [m.score for m in copy.mentions] == [m.score for m in original.mentions]


@pytest.mark.parametrize("name", ["conll", "conll-bioes"])
@given(original=documents(overlapping=False))
def test_conll_keeps_the_offsets_of_mentions_that_begin_and_end_in_a_token(name, original):
    whole = [m for m in original.mentions if len(visible(m.text[0] + m.text[-1])) == 2]
    original = dataclasses.replace(original, mentions=tuple(whole), relations=())
    [copy] = written_and_read([original], name)
    assert [m[:3] for m in labels(copy)] == [m[:3] for m in labels(original)]
    assert visible(copy.text) == visible(original.text)


@pytest.mark.parametrize("name", ["jsonl", "pubtator", "bioc-xml", "bioc-json", "brat", "conll"])
def test_a_mention_across_a_line_break_keeps_its_offsets(name):
    text = "We gave sodium\nvalproate daily."
    originals = [Document(text, i, (Mention(8, 24, text[8:24], "Chemical"),)) for i in "ab"]
    copies = written_and_read([*originals, Document("", "c")], name)
    assert [(copy.id, labels(copy)) for copy in copies] == [
        ("a", [(8, 24, "Chemical", ())]),
        ("b", [(8, 24, "Chemical", ())]),
        ("c", []),
    ]
    assert copies[0].mentions[0].fragments == ()


FULL = Document(
    "Sodium (Na) and potassium chloride\nRash.",
    "7",
    (
        Mention(
            0,
            34,
            "Sodium (Na) and potassium chloride",
            "Chemical",
            0.5,
            ("MESH:D012965",),
            "MULTIPLE",
            ((0, 6), (26, 34)),
            None,
            "Sodium Chloride",
            "exact",
        ),
        Mention(35, 39, "Rash", "Disease", assertion="suspected"),
    ),
    (Relation("AdverseEffect", 0, 1, 0.25, 1),),
    {"source": "a.xml", "doi": "10.1/x", "has_abstract": True},
    (Section("title", 0, 34), Section("abstract", 35, 40)),
    (Abbreviation("Na", "Sodium", (8, 10), (0, 6)),),
    (ConceptRelation("CID", "MESH:D012965", "MESH:D005076", 0.75),),
    ModelStamp("en", "abc"),
)


def test_every_field_survives_json_lines_and_all_but_two_survive_bioc():
    assert written_and_read([FULL], "jsonl") == [FULL]
    for name in ("bioc-xml", "bioc-json"):
        expected = dataclasses.replace(FULL, abbreviations=(), model=None)
        assert written_and_read([FULL], name) == [expected]


@pytest.mark.parametrize("name", formats.WRITERS)
def test_pieces_encoded_in_another_process_give_the_same_output(name, tmp_path):
    writer = formats.choose_writer(None, name)
    encode = pickle.loads(pickle.dumps(writer.encode))
    piece = pickle.loads(pickle.dumps(encode(FULL)))
    writer.save([piece], tmp_path / "a" / "out")
    formats.write([FULL], tmp_path / "b" / "out", name)
    a, b = (
        [p.read_bytes() for p in sorted((tmp_path / side).rglob("*")) if p.is_file()]
        for side in "ab"
    )
    assert a == b != []
