"""Properties of tagging, with the shipped English tagger."""

import concurrent.futures
import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract import store
from chemextract.document import Document
from chemextract.tagger import predict
from chemextract.tagger.predict import Tagger

WORDS = ["Lead", "was", "high.", "urea", "(", ")", "5\u2011fluorouracil", "caused", "rash", "NO"]
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=25).map(" ".join)


@pytest.fixture(scope="module")
def tagger():
    return Tagger.load(store.open_model("en"))


def mentions(tagger, *texts, threshold=None):
    return [result.mentions for result in tagger.tag(list(map(Document, texts)), threshold)]


def assert_same(got, expected):
    assert [m.score for m in got] == pytest.approx([m.score for m in expected], abs=1.1e-4)
    unscored = [[dataclasses.replace(m, score=None) for m in side] for side in (got, expected)]
    assert unscored[0] == unscored[1]


@given(TEXTS)
def test_mentions_are_ordered_slices_of_any_text(tagger, text):
    end = 0
    for mention in mentions(tagger, text, threshold=0.02)[0]:
        assert end <= mention.start < mention.end
        assert text[mention.start : mention.end] == mention.text == mention.text.strip()
        assert 0.02 <= mention.score <= 1
        end = mention.end


@given(TEXTS, TEXTS)
def test_results_do_not_depend_on_the_batch(tagger, text, other):
    batched = mentions(tagger, other, "x" * 200, text, "Rats got urea and " * 400)[2]
    assert_same(batched, mentions(tagger, text)[0])


def test_a_higher_threshold_keeps_a_subset(tagger):
    text = "Lead, PTX, gold, K and Tween in DMEM caused stress, pain and loss."
    low, high = (set(mentions(tagger, text, threshold=value)[0]) for value in (0.02, 0.95))
    assert high < low


def test_an_abbreviation_follows_its_long_form(tagger):
    use = " Later, TAC was measured."
    chemical, other = mentions(
        tagger,
        "We gave triamcinolone acetonide (TAC)." + use,
        "It has total antioxidant capacity (TAC)." + use,
    )
    assert [m.text for m in chemical] == ["triamcinolone acetonide", "TAC", "TAC"]
    assert other == ()


def test_threads_get_right_results_while_the_caches_start_afresh(tagger, monkeypatch):
    texts = [f"Rats got {n}-methylphenol and word{'x' * n}." for n in range(1, 40)]
    expected = mentions(tagger, *texts)
    monkeypatch.setattr(predict, "_MOST_FORMS", 12)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda text: mentions(tagger, text)[0], texts))
    for got, wanted in zip(results, expected, strict=True):
        assert got
        assert_same(got, wanted)
