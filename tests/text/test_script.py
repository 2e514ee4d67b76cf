import pytest

from chemextract.document import Document
from chemextract.text.script import language_of, with_languages

ENGLISH = "The patient was given aspirin and developed a rash on both arms. "


@pytest.mark.parametrize(
    "text",
    [
        "ヘパリンを投与。",
        "発疹",
        "ﾊﾞﾝｺﾏｲｼﾝ",
        "aspirin 内服",
        "Rituximab 375 mg/m2 投与後に infusion reaction あり",
        "WBC 12000, CRP 5.2, AST 120, ALT 140 上昇",
    ],
)
def test_japanese_notes_may_be_mostly_latin(text):
    assert language_of(text) == "ja"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "β-Carotene at 5 µM",
        "Kakkonto (葛根湯) caused rash.",
        "We gave 葛根湯 to all of the patients.",
        ENGLISH * 10 + "患者服用阿司匹林后出现皮疹。" * 30,
    ],
)
def test_english_may_quote_other_scripts(text):
    assert language_of(text) == "en"


def languages(source, *texts):
    documents = [Document(text, meta={"source": source} if source else {}) for text in texts]
    labelled = list(with_languages(documents))
    assert [document for document, _ in labelled] == documents
    return [language for _, language in labelled]


def test_short_notes_follow_their_japanese_file_but_an_english_abstract_does_not():
    notes = ["Lipitor 10mg", *["リピトールで筋肉痛が出た。"] * 9, "", ENGLISH * 5]
    assert languages("notes.csv", *notes) == ["ja"] * 11 + ["en"]


@pytest.mark.parametrize(
    "note, language",
    [
        ("Cisplatin caused deafness.", "en"),
        ("rash after aspirin", "en"),
        ("Lipitor 10 mg daily", "ja"),
        ("WBC 12000, CRP 5.2 mg/dl.", "ja"),
    ],
)
def test_a_short_english_sentence_stays_english_in_a_japanese_file(note, language):
    assert languages("a.jsonl", "リピトールで筋肉痛が出た。", note) == ["ja", language]


def test_a_japanese_row_in_an_english_file_is_not_left_to_the_english_model():
    assert languages("a.csv", ENGLISH, "Aspirin", "発疹あり", ENGLISH) == ["en", "en", "ja", "en"]


def test_texts_from_no_file_stand_alone():
    assert languages(None, "ヘパリンを投与した。", "Give urea.") == ["ja", "en"]


def test_a_file_longer_than_the_sample_loses_nothing():
    assert languages("a.csv", *["発疹あり"] * 600, "CRP 5.2") == ["ja"] * 601
