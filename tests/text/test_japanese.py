import sys
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract.errors import UsageError
from chemextract.text import japanese
from chemextract.text.normalise import normalise

PROSE = (
    "関節リウマチに対してメトトレキサートを五年間使用してきたが、今月に入り食事量が落ちていた。"
    "口内炎と発熱で受診し、汎血球減少を認めたため緊急入院となった。休薬して血球は回復した。"
)


def sentences(text):
    return [text[start:end] for start, end in japanese.sentence_spans(text)]


def words(text):
    pytest.importorskip("sudachipy")
    return japanese.split_words(text)[0]


@pytest.mark.parametrize(
    "expected",
    [
        ["発熱した。", "解熱した．", "退院した｡", "再診は?", "来週！"],
        ["２．５ｍｇを投与した．", "Ｔ．Ｂｉｌは0.8だった.", "E. coliを検出．"],
        ["「痛い。」と訴えた。", "「眠れない。」", "様子をみる。"],
        ["1. 高血圧あり。", "2. 糖尿病あり。"],
    ],
)
def test_stops_end_sentences_except_inside_terms_and_quotations(expected):
    assert sentences("".join(expected)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_line_of_a_list_is_a_sentence(line_end):
    lines = ["主訴：発熱", "・アムロジピン5mg", "・発疹なし", "1) 肺炎", "S) 眠れない", "経過観察"]
    assert sentences(line_end.join(lines)) == lines


def test_a_line_that_ends_in_a_comma_goes_on():
    assert sentences("アクトスを開始したところ、\n浮腫が出た。") == [
        "アクトスを開始したところ、\n浮腫が出た。"
    ]


@pytest.mark.parametrize("width", [20, 27, 35, 40, 60])
def test_hard_wrapping_changes_no_sentence_and_adds_only_its_own_cuts(width):
    wrapped = "\n".join(textwrap.wrap(PROSE, width))
    assert [one.replace("\n", "") for one in sentences(wrapped)] == sentences(PROSE)
    assert len(words(wrapped)) - len(words(PROSE)) <= wrapped.count("\n")


def test_doses_are_cut_from_names():
    assert words("PSL30mgとロキソニン60mg") == ["PSL", "30", "mg", "と", "ロキソニン", "60", "mg"]


@pytest.mark.parametrize(
    "written",
    [
        "ﾊﾞﾝｺﾏｲｼﾝ１ｇで発疹",
        unicodedata.normalize("NFD", "バンコマイシン1gで発疹"),
        "バンコ\u200bマイシン1gで発疹",
    ],
)
def test_width_composition_and_invisible_characters_change_no_word(written):
    assert [normalise(word) for word in words(written)] == [
        "バンコマイシン",
        "1",
        "g",
        "で",
        "発疹",
    ]


@given(st.text(st.sampled_from("薬疹のをバﾊﾞ゙㈱㎎ﷺa1.。 　\n\r\x00\u200b\ud800😀")))
def test_words_and_sentences_are_slices_in_order_that_lose_nothing_visible(text):
    pytest.importorskip("sudachipy")
    found, starts = japanese.split_words(text)
    assert [text[at : at + len(word)] for word, at in zip(found, starts, strict=True)] == found
    assert not any(letter.isspace() for word in found for letter in word)
    visible = "".join(text.split())
    # Invisible characters and stray marks need belong to no word.
    letters = dict.fromkeys(map(ord, "\x00\u200bﾞ゙"))
    assert "".join(found).translate(letters) == visible.translate(letters)
    assert "".join("".join(sentences(text)).split()) == visible


def test_text_beyond_sudachis_limit_is_cut_like_any_other():
    assert words("経過は良好。" * 5000 + "ヘパリンを投与。")[-4:] == [
        "ヘパリン",
        "を",
        "投与",
        "。",
    ]
    assert "".join(words("😀" * 20000)) == "😀" * 20000


def test_word_classes_tell_particles_from_known_and_unknown_nouns():
    pytest.importorskip("sudachipy")
    particle, known, unknown, same = japanese.word_classes(
        ["を", "カメラ", "ヌポキサゾン", "テレビ"]
    )
    assert known == same
    assert len({particle, known, unknown}) == 3


def test_a_missing_extra_is_named(monkeypatch):
    japanese._dictionary.cache_clear()
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    with pytest.raises(UsageError, match=r"chemextract\[ja\]"):
        japanese.split_words("発熱")
