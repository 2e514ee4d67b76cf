import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract import scoring
from chemextract.document import ConceptRelation, Document, Mention, Relation
from chemextract.errors import UsageError
from chemextract.scoring import Score

TEXT = "Iron sulfate hurt. Rash came. Days passed. Fever came."


def mention(start, end, kind="Chemical", **fields):
    return Mention(start, end, TEXT[start:end], kind, **fields)


def labelled(*mentions, **fields):
    return [Document(TEXT, mentions=mentions, **fields)]


def test_a_span_that_covers_two_gold_ones_earns_nothing():
    score = scoring.score_mentions(
        labelled(mention(0, 4), mention(5, 12)), labelled(mention(0, 12))
    )
    assert (score, score.f1) == (Score(0, 1, 2), 0)


def test_gold_inside_a_word_or_of_no_length_still_counts_and_repeats_count_once():
    gold = labelled(mention(0, 4), mention(5, 9), mention(3, 3))
    score = scoring.score_mentions(gold, labelled(mention(0, 4), mention(0, 4)))
    assert (score.precision, score.recall, score.f1) == pytest.approx((1, 1 / 3, 0.5))


def test_types_must_match_unless_merged():
    gold, predicted = labelled(mention(0, 4)), labelled(mention(0, 4, "Drug"))
    by_type = scoring.score_by_type(gold, predicted)
    assert by_type == {"Chemical": Score(0, 0, 1), "Drug": Score(0, 1, 0)}
    assert (
        scoring.score_mentions(gold, scoring.rename_types(predicted, {"Drug": "Chemical"})).f1 == 1
    )


def test_dropping_a_type_keeps_relations_pointing_at_their_mentions():
    mentions = (mention(0, 2, "Gene"), mention(0, 4), mention(19, 23, "Disease"))
    documents = labelled(*mentions, relations=(Relation("R", 1, 2), Relation("R", 0, 2)))
    [kept] = scoring.keep_types(documents, ["Chemical", "Disease"])
    assert (kept.mentions, kept.relations) == (mentions[1:], (Relation("R", 0, 1),))


def test_unseen_names_leave_out_the_seen_in_any_case():
    gold = labelled(mention(0, 4), mention(5, 12), mention(19, 23))
    predicted = labelled(mention(0, 4), mention(5, 12))
    assert scoring.score_unseen(gold, predicted, scoring.name_hashes(["IRON"])) == Score(1, 1, 2)


SPANS = st.tuples(st.integers(0, 12), st.integers(0, 4), st.sampled_from("AB"))
SIDES = st.lists(SPANS).map(lambda spans: labelled(*(mention(a, a + n, t) for a, n, t in spans)))


@given(gold=SIDES, predicted=SIDES)
def test_the_mistakes_are_all_that_the_score_counts(gold, predicted):
    score, mistakes = (
        scoring.score_mentions(gold, predicted),
        list(scoring.list_mistakes(gold, predicted)),
    )
    assert sum(one.gold is not None for one in mistakes) == score.gold - score.correct
    assert sum(one.predicted is not None for one in mistakes) == score.predicted - score.correct


def test_mistakes_are_named_by_kind():
    gold = labelled(mention(0, 12), mention(19, 23), mention(43, 48))
    predicted = labelled(mention(5, 12), mention(19, 23, "Disease"), mention(30, 34))
    kinds = [mistake.kind for mistake in scoring.list_mistakes(gold, predicted)]
    assert kinds == ["boundary", "type", "spurious", "missed"]


def test_relations_match_by_span_and_are_split_by_distance():
    mentions = (mention(0, 4), mention(13, 17), mention(19, 23), mention(43, 48))
    gold = labelled(*mentions, relations=tuple(Relation("R", 0, effect) for effect in (1, 2, 3)))
    predicted = labelled(*mentions[::-1], relations=(Relation("R", 3, 1), Relation("R", 2, 0)))
    assert scoring.score_relations(gold, predicted) == Score(1, 2, 3)
    by_distance = scoring.score_relations_by_distance(gold, predicted)
    assert list(by_distance.values()) == [Score(0, 0, 1), Score(1, 1, 1), Score(0, 1, 1)]


def test_concept_pairs_ignore_the_prefix_and_follow_retired_ids():
    pairs = (ConceptRelation("CID", "C1", "D2"), ConceptRelation("CID", "C1", "D3"))
    mentions = (mention(0, 4, ids=("MESH:D1",)), mention(19, 23, ids=("MESH:D2",)))
    predicted = labelled(*mentions, relations=(Relation("AdverseEffect", 0, 1),))
    gold = labelled(concept_relations=pairs)
    assert scoring.score_concept_relations(gold, predicted, {"C1": "D1"}) == Score(1, 1, 2)


@pytest.mark.parametrize(
    ("wanted", "given", "expected"),
    [
        (("D1",), ("MESH:D1", "CID:7"), Score(1, 1, 1)),
        (("D1", "D2"), ("MESH:D1",), Score(0, 1, 1)),
        (("D1",), ("MESH:D1", "MESH:D2"), Score(0, 1, 1)),
        (("D1",), (), Score(0, 0, 1)),
        (("-1",), ("MESH:D1",), None),
    ],
)
def test_a_link_needs_exactly_the_gold_ids(wanted, given, expected):
    gold, predicted = (labelled(mention(0, 4, ids=ids)) for ids in (wanted, given))
    assert scoring.score_links(gold, predicted).get("Chemical") == expected


def test_calibration_error_weighs_each_bins_gap():
    error = scoring.calibration_error([1.0, 0.9, 0.25, 0.25], [True, False, False, True])
    assert error == pytest.approx((0.9 + 0.5) / 4)


def test_the_bootstrap_agrees_with_enumerating_every_resampling():
    first = [Score(3, 4, 4), Score(2, 2, 3), Score(0, 1, 2), Score(5, 5, 5)]
    second = [Score(1, 4, 4), Score(3, 3, 3), Score(0, 3, 2), Score(3, 5, 5)]

    def gain(draw):
        return (
            sum((first[i] for i in draw), Score()).f1 - sum((second[i] for i in draw), Score()).f1
        )

    gains = np.array([gain(draw) for draw in itertools.product(range(4), repeat=4)])
    comparison = scoring.paired_bootstrap(first, second)
    assert comparison.difference == pytest.approx(gain(range(4)))
    assert comparison.p_value == pytest.approx(2 * np.mean(gains <= 0), abs=0.02)
    assert [comparison.low, comparison.high] == pytest.approx(
        np.quantile(gains, [0.025, 0.975]), abs=0.03
    )
    assert scoring.paired_bootstrap(first, first, samples=100).p_value == 1


def test_documents_pair_up_by_text_whatever_their_order_or_ids():
    gold = [Document("A\nb", "1"), Document("same", "2"), Document("same", "3"), Document("c", "4")]
    predicted = [
        Document("same", "3"),
        Document("same", "2"),
        Document("A b\n", "x"),
        Document("d"),
    ]
    aligned, notes = scoring.align(gold, predicted, "out.jsonl")
    assert [document.id for document in aligned] == ["x", "2", "3", "4"]
    assert "lacks 1 of the 4" in notes[0]
    assert "1 of the documents" in notes[1]


def test_a_prediction_on_another_text_is_refused():
    gold = [Document("Iron.", "1"), Document("Zinc.", "2")]
    with pytest.raises(UsageError, match="document 2 has another text"):
        scoring.align(gold, [gold[0], replace(gold[1], text=" Zinc.")], "out.jsonl")
