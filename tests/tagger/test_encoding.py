import dataclasses
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract.document import Document, Mention, Section
from chemextract.subwords.rules import RuleSegmenter
from chemextract.tagger import tags
from chemextract.tagger.encoding import Encoder
from chemextract.tagger.examples import UNLABELLED, Source, make_examples
from chemextract.tagger.hashing import hash_strings
from chemextract.tagger.matching import build_filter
from chemextract.tagger.spec import Head, Sizes, Spec
from chemextract.tagger.swapping import swap_names, swappable_sentences
from chemextract.tagger.vectors import Vectors, ngram_slots
from chemextract.text.normalise import normalise

SPEC = Spec(
    "en", Sizes(), (Head("Chemical", "Chemical"), Head("Disease", "Disease")),
    (), (), (), "", 16, None, 0, RuleSegmenter("runs"),
)  # fmt: skip
AWKWARD = st.text(
    st.characters() | st.sampled_from("aB1 .\n-\u200b\u0301\ud800ﾊﾞ㎎½ﬁ¨"), max_size=40
)


def forms_of(text, spec=SPEC):
    encoder = Encoder(spec)
    return [encoder.forms[number] for number in encoder.encode([Document(text)]).forms]


def labelled(text, *names, label="Chemical"):
    spans = [(text.index(name), text.index(name) + len(name), name) for name in names]
    return Document(text, mentions=tuple(Mention(*span, label) for span in spans))


@given(st.lists(AWKWARD, max_size=3))
def test_units_point_into_the_untouched_text_and_leave_nothing_visible_out(texts):
    encoder = Encoder(SPEC)
    units = encoder.encode([Document(text) for text in texts])
    joined = "\n".join(texts)
    covered = set()
    for form, start, end in zip(units.forms, units.starts, units.ends, strict=True):
        assert 0 <= start < end <= len(joined)
        source = unicodedata.normalize("NFD", normalise(joined[start:end]))
        assert set(unicodedata.normalize("NFD", encoder.forms[form])) <= set(source)
        covered.update(range(start, end))
    assert not any(normalise(c).strip() for i, c in enumerate(joined) if i not in covered)
    assert (np.diff(units.starts) >= 0).all()


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("got\u200c\ufe0f cis\xadplatin", "got cisplatin"),
        ("5\u2011fluorouracil 2,4\u2013dinitrophenol", "5-fluorouracil 2,4-dinitrophenol"),
        ("sodium\r\nvalproate", "sodium\xa0valproate"),
        ("5-\r\nfluorouracil", "5-fluorouracil"),
        ("sulﬁde H₂O₂", "sulfide H2O2"),
        ("ﾊﾞﾝｺﾏｲｼﾝ", "バンコマイシン"),
        (unicodedata.normalize("NFD", "バルプロ酸"), "バルプロ酸"),
    ],
)
def test_spellings_of_one_text_encode_alike(typed, clean):
    assert forms_of(typed) == forms_of(clean)


def test_voicing_marks_are_kept():
    assert forms_of("バルプロ酸") != forms_of("ハルフロ酸")


def test_no_unit_or_sentence_crosses_a_section_edge():
    document = Document("Leadurea", sections=(Section("a", 0, 4), Section("b", 4, 8)))
    units = Encoder(SPEC).encode([document])
    assert (units.ends.tolist(), units.sentences.tolist()) == ([4, 8], [0, 1, 2])


def test_match_flags_mark_each_lists_names_whatever_their_case():
    table = build_filter([["nitric oxide", "oxide", "5-HT", "it. An"], ["gout"]])
    spec = dataclasses.replace(SPEC, name_lists=2, name_filter=table)
    flags = Encoder(spec).encode([Document("Nitric  oxide, 5-ht gout it. An")]).flags >> 2
    whole, first, inner, last = 1, 2, 4, 8
    assert flags.tolist() == [first, last | whole, 0, first, inner, last, whole << 4, 0, 0, 0]


def test_stored_hashes_are_the_documented_polynomial():
    base = 0x9E3779B97F4A7C15
    assert hash_strings(["x", "aβ"])[0].tolist() == [120, (97 * base + 946) % 2**64]


def test_a_rare_word_gets_the_mean_of_its_ngrams():
    rng = np.random.default_rng(0)
    table, ngrams = rng.normal(size=(2, 3)), rng.normal(size=(64, 3))
    found = Vectors.from_floats(["urea", "lead"], table, ngrams).look_up(["lead", "zinc"])
    np.testing.assert_allclose(
        found, [table[1], ngrams[ngram_slots(["zinc"], 6)[0]].mean(0)], atol=0.1
    )


def test_a_corpus_teaches_only_its_own_heads_and_spans_widen_to_units():
    source = Source(
        "",
        [labelled("Use nitric oxide or ureas", "nitric oxide", "urea")],
        {"Chemical": ("Chemical",)},
    )
    examples = make_examples(source, SPEC, Encoder(SPEC), 1.0)
    assert examples.tags[:, 0].tolist() == [0, tags.BEGIN, tags.END, 0, tags.SINGLE]
    assert (examples.tags[:, 1] == UNLABELLED).all()


def test_a_long_sentence_is_cut_beside_a_mention_and_never_through_it():
    document = labelled("a " * 15 + "nitric oxide" + " b" * 5, "nitric oxide")
    examples = make_examples(
        Source("", [document], {"Chemical": ("Chemical",)}), SPEC, Encoder(SPEC), 1.0
    )
    assert examples.lengths.tolist() == [15, 7]


def test_swapped_sentences_keep_their_offsets_and_their_abbreviations():
    source = Source(
        "", [labelled("No drug. We gave urea and NO.", "urea", "NO")], {"Chemical": ("Chemical",)}
    )
    sentences = swappable_sentences(source, ["Chemical"], "en")
    swapped = swap_names(
        sentences, {"Chemical": [["oleic acid"]]}, 1.0, 0.0, np.random.default_rng(0)
    )
    assert swapped.documents == [labelled("We gave oleic acid and NO.", "oleic acid", "NO")]
