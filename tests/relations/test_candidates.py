import itertools

import pytest

from chemextract.document import ConceptRelation, Document, Mention, Relation
from chemextract.errors import InputError
from chemextract.experiments.note_markup import parse_note
from chemextract.relations.candidates import find_candidates
from chemextract.relations.labels import Labels, are_related
from chemextract.text.sentences import sentence_spans

NOTE = parse_note("{Urea} and [rash]. Then [fever]. All was well. Then [cough] and {iron}.")


def found(document, distance, labels=Labels()):  # noqa: B008
    candidates = find_candidates(document, sentence_spans(document), labels, distance)
    return {(one.drug, one.effect): one.sentence_distance for one in candidates}


@pytest.mark.parametrize("reach", [0, 1, 2, 3, -1])
def test_candidates_are_all_pairs_within_the_distance(reach):
    sentences = [0, 0, 1, 3, 3]
    pairs = itertools.product((0, 4), (1, 2, 3))
    distances = {(a, b): abs(sentences[a] - sentences[b]) for a, b in pairs}
    assert found(NOTE, reach) == {p: d for p, d in distances.items() if reach < 0 or d <= reach}


def test_a_corpus_names_its_own_types_and_a_repeated_span_counts_once():
    drug, effect = Mention(0, 4, "Urea", "Med"), Mention(9, 13, "rash", "Sign")
    document = Document("Urea and rash.", "", (drug, drug, effect), (Relation("Harm", 2, 1),))
    labels = Labels.from_names({"drug": "Med, Pill", "effect": ["Sign"], "relation": "Harm"})
    assert found(document, 1) == {}
    assert found(document, 1, labels) == {(0, 2): 0}
    assert are_related(document, [(0, 2)], labels) == [True]
    assert are_related(document, [(0, 2)], Labels()) == [False]


def test_a_pair_is_related_when_any_of_its_ids_are():
    mentions = (
        Mention(0, 1, "a", "Drug", ids=("1",)),
        Mention(2, 3, "b", "Disease", ids=("2", "3")),
        Mention(4, 5, "c", "Disease", ids=("4",)),
    )
    links = (ConceptRelation("AdverseEffect", "1", "3"), ConceptRelation("Treats", "1", "4"))
    document = Document("a b c", mentions=mentions, concept_relations=links)
    assert are_related(document, [(0, 1), (0, 2)], Labels()) == [True, False]


def test_a_pasted_list_is_refused_by_name():
    with pytest.raises(InputError, match="document list: more than 100,000"):
        found(parse_note("{urea} [rash] " * 400, "list"), 1)
