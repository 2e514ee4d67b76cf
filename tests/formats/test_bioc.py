import json

import pytest
from bioc import biocjson, biocxml, validate

from chemextract import formats
from chemextract.document import ConceptRelation, Document, Mention, Relation, Section


def passage(text, offset, *annotations):
    return {
        "text": text,
        "offset": offset,
        "annotations": [
            {
                "id": name,
                "text": name,
                "infons": {"type": "C"},
                "locations": [{"offset": at, "length": size}],
            }
            for name, at, size in annotations
        ],
    }


def collection(*passages):
    return json.dumps(
        {"documents": [{"id": "1", "passages": passages}, {"id": "2", "passages": []}]}
    )


@pytest.mark.parametrize("location", [(5, 10), (6, 11)])
def test_offsets_in_characters_or_in_bytes_give_the_same_span(read, location):
    document, _ = read(
        "a.json", collection(passage("5 µM β-carotene", 0, ("β-carotene", *location)))
    )
    assert [(m.start, m.end) for m in document.mentions] == [(5, 15)]


@pytest.mark.parametrize(
    ("passage_offset", "mention_offset"),
    [(12, 12), (12, 0), (0, 0), (0, 12), (17, 12), (40, 40), (11, 11)],
)
def test_a_mention_is_found_however_its_passage_was_counted(read, passage_offset, mention_offset):
    second = passage("Aspirin helped.", passage_offset, ("Aspirin", mention_offset, 7))
    document, _ = read("a.json", collection(passage("Drug trial.", 0), second))
    assert [m.text for m in document.mentions] == ["Aspirin"]
    assert [document.text[s.start : s.end] for s in document.sections] == [
        "Drug trial.",
        "Aspirin helped.",
    ]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (passage("Aspirin", 0, ("urea", 0, 4)), "the mention is 'urea'"),
        (passage("Aspirin", "first"), "not a valid BioC document"),
        (passage(["Aspirin"], 0), "not a valid BioC document"),
        (passage("Aspirin", 10**12), "too large"),
    ],
)
def test_a_bad_document_is_reported_and_the_next_is_read(read_past_faults, bad, cause):
    ids, [error] = read_past_faults("a.json", collection(bad))
    assert ids == ["2"] and "record 1" in error and cause in error


def test_sentences_and_concept_pairs_are_read_from_xml(read):
    [document] = read(
        "a.xml",
        """<collection><document><id>3</id><passage><infon key="type">abstract</infon>
        <offset>0</offset><sentence><offset>0</offset><text>It fell.</text></sentence>
        <sentence><offset>9</offset><text>Urea rose.</text><annotation id="0">
        <infon key="type">Chemical</infon><infon key="MESH">D014508</infon>
        <location offset="9" length="4"/><text>Urea</text></annotation></sentence></passage>
        <relation id="R0"><infon key="relation">CID</infon><infon key="Chemical">D014508</infon>
        <infon key="Disease">D005076</infon></relation></document></collection>""",
    )
    assert document.text == "It fell. Urea rose."
    assert document.mentions == (Mention(9, 13, "Urea", "Chemical", ids=("MESH:D014508",)),)
    assert document.concept_relations == (ConceptRelation("CID", "MESH:D014508", "MESH:D005076"),)


@pytest.mark.parametrize(("name", "library"), [("out.xml", biocxml), ("out.json", biocjson)])
def test_the_bioc_library_accepts_our_output(tmp_path, name, library):
    text = "Drug trial.\nAspirin <&> gave\r\nrash."
    mentions = (Mention(12, 19, "Aspirin", "Chemical", 0.5), Mention(30, 34, "rash", "Disease"))
    sections = (Section("title", 0, 11), Section("abstract", 12, len(text)))
    document = Document(
        text, "<1>", mentions, (Relation("AdverseEffect", 0, 1),), {"row": 2}, sections
    )
    formats.write([document, Document("", "2")], tmp_path / name)
    with (tmp_path / name).open("rb") as stream:
        loaded = library.load(stream)
    validate(loaded)
    abstract = loaded.documents[0].passages[1]
    assert [d.id for d in loaded.documents] == ["<1>", "2"]
    assert (abstract.text, abstract.annotations[0].locations[0].offset) == (text[12:], 12)
