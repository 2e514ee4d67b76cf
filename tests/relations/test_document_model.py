"""The shipped English model, on mentions that are given and have no ids."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract import relations, store
from chemextract.document import ConceptRelation, Document, Mention, Relation
from chemextract.experiments.note_markup import parse_note

MODEL = relations.load(store.open_model("en"))
NOTES = [
    "{Cisplatin|a} was given. [Deafness|a] followed.",
    "{Metformin} controlled her [diabetes]. No [rash] occurred.",
    "{Quorvatrexin|a} was started for [gout]. She went home. A week later [hepatitis|a] developed.",
    "She has a history of [asthma]. {Aspirin} was given.",
    "{Heparin|a}-induced [thrombocytopenia|a] was treated with {argatroban}.",
    "",
    "{Urea} alone.",
]


def ends(document):
    return [(relation.drug, relation.effect) for relation in document.relations]


@pytest.mark.parametrize("markup", NOTES)
def test_only_harm_is_an_adverse_effect(markup):
    note = parse_note(markup)
    assert ends(MODEL.relate([note])[0]) == ends(note)


def test_a_document_scores_the_same_alone_and_in_any_batch():
    notes = list(map(parse_note, NOTES))
    for note, batched in zip(notes[::-1], MODEL.relate(notes[::-1], 0), strict=True):
        [alone] = MODEL.relate([note], 0)
        assert ends(alone) == ends(batched)
        scores = [relation.score for relation in alone.relations]
        assert [r.score for r in batched.relations] == pytest.approx(scores, abs=2e-4)


def test_a_denied_effect_is_related_at_no_threshold():
    assert ends(MODEL.relate([parse_note("{Cisplatin} caused [deafness|-].")], 0)[0]) == []


def test_the_inputs_own_relations_are_replaced():
    note = replace(
        parse_note(NOTES[0]),
        relations=(Relation("Other", 1, 0),),
        concept_relations=(ConceptRelation("CID", "1", "2"),),
    )
    [found] = MODEL.relate([note])
    assert [(r.type, r.sentence_distance) for r in found.relations] == [("AdverseEffect", 1)]
    assert found.concept_relations == ()
    assert MODEL.relate([note], 1.0)[0].relations == ()


@given(st.data())
def test_any_mentions_on_any_text_give_valid_relations(data):
    """Given mentions may be empty, blank, nested, unsorted or across sentences."""

    def document():
        text = data.draw(st.text("aB5 .,(\n\u200b¶é", max_size=25))
        edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
        drawn = data.draw(st.lists(st.tuples(edges, st.sampled_from(["Drug", "Disease"]))))
        return Document(text, "", tuple(Mention(a, b, text[a:b], kind) for (a, b), kind in drawn))

    documents = [document(), document()]
    for before, after in zip(documents, MODEL.relate(documents, 0), strict=True):
        assert after.mentions == before.mentions
        assert len(set(ends(after))) == len(after.relations)
        assert bool(after.relations) == MODEL.setting.has_pairs(before)
        for relation in after.relations:
            assert after.mentions[relation.drug].type == "Drug"
            assert after.mentions[relation.effect].type == "Disease"
            assert 0 <= relation.score <= 1
