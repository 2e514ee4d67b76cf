import re

import pytest

from chemextract.document import Document, Mention, Section
from chemextract.text.assertion import mark_assertions

CODES = {"d": "denied", "s": "suspected", "h": "historical", "-": None}


def marked(pattern, **fields):
    """[A disease] and {a drug}."""
    text, mentions = "", []
    for piece in re.split(r"(\[.*?\]|\{.*?\})", pattern):
        if piece[:1] in ("[", "{"):
            kind, piece = "Disease" if piece[0] == "[" else "Chemical", piece[1:-1]
            mentions.append(Mention(len(text), len(text) + len(piece), piece, kind))
        text += piece
    return Document(text, mentions=tuple(mentions), **fields)


def assertions(document, language="en"):
    return [mention.assertion for mention in mark_assertions(document, language).mentions]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("{Metformin} controlled her [diabetes]. No [rash] occurred.", "--d"),
        ("She denies [fever], [chest pain] or [nausea].", "ddd"),
        ("There was no\nevidence of severe [liver injury].", "d"),
        ("He didn’t develop [neutropenia].", "d"),
        ("None of the patients experienced [sedation] or [apnea].", "dd"),
        ("[Nausea] and [vomiting] were not observed.", "dd"),
        ("[Rash]: none.", "d"),
        ("No history of [gout].", "d"),
        ("No {aspirin} was given for the [fever].", "--"),
        ("No [fever], but a [rash] appeared.", "d-"),
        ("No [fever], [rash] developed.", "d-"),
        ("There was no improvement in the [rash].", "-"),
        ("The [rash] did not improve.", "-"),
        ("The cause of the [rash] was not found.", "-"),
        ("It caused not only [nausea] but also [migraine without aura] and [rash].", "---"),
        ("The tests were normal, with no growth. [Fever] persisted.", "-"),
        ("Possible {azithromycin}-associated [hiccups].", "-s"),
        ("[Myositis] cannot be ruled out.", "s"),
        ("[Myositis] was ruled out.", "d"),
        ("A man with a history of [asthma] and [gout] developed [angioedema].", "hh-"),
        ("He came with a 3-day history of [fever].", "-"),
        ("He came with a two-week history of [fever].", "-"),
        ("He came with a 3 months history of [fever].", "-"),
    ],
)
def test_english_cues_reach_over_lists_but_not_over_verbs(pattern, expected):
    assert assertions(marked(pattern)) == [CODES[code] for code in expected]


def test_japanese_goes_through_the_same_function():
    document = marked("[結核]の既往がある。{ヘパリン}投与後、[発疹]は認めず。[肺炎]の疑い。")
    assert assertions(document, "ja") == ["historical", None, "denied", "suspected"]


def test_a_cue_stops_at_the_edge_of_its_section():
    sections = (Section("answer", 0, 2), Section("note", 3, 7))
    assert assertions(marked("No [rash]", sections=sections)) == [None]


def test_an_assertion_that_came_with_the_input_is_kept():
    document = Document("No rash.", mentions=(Mention(3, 7, "rash", "Disease", assertion="x"),))
    assert assertions(document) == ["x"]
