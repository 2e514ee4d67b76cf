import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract.document import Document, Section
from chemextract.text.sentences import sentence_spans
from chemextract.text.words import split_words


def sentences(text, **fields):
    return [text[start:end] for start, end in sentence_spans(Document(text, **fields))]


@pytest.mark.parametrize(
    "expected",
    [
        ["Morphine (5 mg/kg i.p. Sigma) caused sedation vs. saline (Fig. 2)."],
        ["Plots got 2,4-D.", "Rats got vitamin A.", "Both recovered."],
        ["It killed E. coli at 0.5 mM, as Sato et al. (2001) found."],
        ["Cells took up Ca.", "Mice had CF.", "They got ca. 5 mg."],
        ["It was given i.v.", "The rats slept."],
        ["Levels rose.", "p53 fell.", "β-carotene did not."],
        ["Was it safe?", "It was (mostly.)", "Dr. Ito agreed."],
    ],
)
@pytest.mark.parametrize("space", [" ", "\n", "\r\n", "  "])
def test_sentences_end_in_the_same_places_however_lines_are_wrapped(expected, space):
    wrapped = [space.join(textwrap.wrap(sentence, 32)) for sentence in expected]
    assert sentences(space.join(wrapped)) == wrapped


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_blank_lines_and_list_items_end_a_sentence(end):
    text = end.join(["Drugs", "", "Given:", "- Aspirin", "• urea"])
    assert sentences(text) == ["Drugs", "Given:", "- Aspirin", "• urea"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_line_of_a_plain_list_stands_alone(end):
    lines = [
        "Reagents:",
        "sodium",
        "potassium chloride",
        "4-bromo-N-(2-methoxyethyl)benzamide",
        "urea",
    ]
    assert sentences(end.join(lines)) == lines
    assert len(sentences(end.join(["The rats got", "sodium", "valproate in", "the morning."]))) == 1


def test_a_raised_citation_is_a_word_of_its_own_but_a_charge_is_not():
    assert split_words("cisplatin²³, Ca²⁺ 5 m²")[0] == ["cisplatin", "²³,", "Ca²⁺", "5", "m²"]


def test_a_title_without_a_stop_is_its_own_sentence():
    assert sentences("Urea It works.", sections=(Section("title", 0, 4),)) == ["Urea", "It works."]


@given(st.text(st.characters() | st.sampled_from(". A\n\u3000\x1c")))
def test_sentences_and_words_lose_no_text(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
    words, starts = split_words(text)
    assert [
        text[start : start + len(word)] for word, start in zip(words, starts, strict=True)
    ] == words
