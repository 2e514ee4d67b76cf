import functools
import itertools
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from chemextract import subwords
from chemextract.document import Document, Mention
from chemextract.errors import UsageError
from chemextract.experiments.subword_config import subword_config
from chemextract.subwords import plugins
from chemextract.subwords.pieces import count_tagged_pieces, cut_text
from chemextract.subwords.rules import RuleSegmenter
from chemextract.subwords.tokenizer import TokenizerSegmenter
from chemextract.subwords.training import rule_tokenizer

TEXT = "Methanol and ethanol, the methyl-based solvents, thin the peroxide in the methane tank."
NAMES = ("Methanol", "ethanol,", "methyl", "peroxide", "methane")
SPANS = [(TEXT.index(name), TEXT.index(name) + len(name.rstrip(","))) for name in NAMES]
CORPUS = [Document(TEXT, mentions=tuple(Mention(a, b, TEXT[a:b], "Chemical") for a, b in SPANS))]
ROWS = [*subwords.RULES, *(f"{method}-40" for method in subwords.LEARNED)]
WORDS = st.lists(st.text(st.characters(exclude_categories=())).map(lambda s: "".join(s.split())))


@functools.cache
def learned(row):
    return subwords.learn(subword_config(row), CORPUS, ["meth", "p"])


def assert_tiled(segmenter, words):
    for word, units in zip(words, subwords.units(segmenter, words), strict=True):
        assert "".join(units) == word
        assert all(units)


@pytest.mark.parametrize("row", ROWS)
@given(words=WORDS)
def test_units_tile_any_word_and_survive_storing(row, words):
    segmenter = learned(row)
    assert_tiled(segmenter, words)
    assert subwords.load(segmenter.files()).cut(words) == segmenter.cut(words)


@pytest.mark.parametrize("row", ROWS)
def test_very_long_words_and_very_many_lose_nothing(row):
    assert_tiled(learned(row), ["the" * 10_000, "a" + "-" * 10_000, *["ethanol"] * 1500])


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("whitespace", "(2,4-Cl2β_x)."),
        ("word", "( 2,4-Cl2β_x ) ."),
        ("symbol", "( 2 , 4 - Cl2β _ x ) ."),
        ("runs", "( 2 , 4 - Cl 2 β _ x ) ."),
        ("characters", "( 2 , 4 - C l 2 β _ x ) ."),
    ],
)
def test_a_rule_cuts_alike_in_python_and_as_a_tokenizer(row, expected):
    for segmenter in (RuleSegmenter(row), rule_tokenizer(row, CORPUS)):
        assert cut_text(segmenter, "(2,4\u2011Cl₂β_x).") == expected


@pytest.mark.parametrize("method", ["bpe", "bpe-dict", "bpe-dict-char3", "bpe-pmi"])
def test_a_vocabulary_has_the_size_asked_for_or_stops_with_the_text(method):
    assert (
        Tokenizer.from_buffer(learned(f"{method}-40").files()["tokenizer.json"]).get_vocab_size()
        == 40
    )
    assert 40 < learned(f"{method}-1k").size < 100


def test_a_dictionary_name_is_merged_no_further():
    assert cut_text(learned("bpe-1k"), "methane peroxide") == "methane peroxide"
    for row, expected in [("bpe-dict-1k", "p eroxide"), ("bpe-dict-char3-1k", "peroxide")]:
        assert cut_text(learned(row), "peroxide") == expected
    corpus = [Document("urea " * 3 + "ureas")]
    segmenter = subwords.learn(subword_config("bpe-dict-char3-1k"), corpus, ["Urea"])
    assert cut_text(segmenter, "ureas") == "urea s"


def test_names_are_followed_through_normalising():
    text = "ﬁ\u200bNa-free Na"
    document = Document(text, mentions=(Mention(2, 4, "Na", "Chemical"),))
    assert count_tagged_pieces([document, Document("")], "symbol") == {
        ("fiNa", b"\0\0\1\1"): 1,
        ("-", b""): 1,
        ("free", b""): 1,
        ("Na", b""): 1,
    }


@functools.cache
def foreign_tokenizers():
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    by_bytes = Tokenizer(models.BPE(dict(zip(alphabet, itertools.count())), []))
    by_bytes.pre_tokenizer = pre_tokenizers.ByteLevel()
    bert = Tokenizer(models.WordPiece({"[UNK]": 0, "a": 1, "##a": 2}, unk_token="[UNK]"))
    bert.normalizer, bert.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    bert.enable_truncation(2)
    bert.enable_padding(length=50)
    dropping = Tokenizer(models.BPE({"a": 0, "aa": 1}, [("a", "a")], dropout=0.9))
    return [TokenizerSegmenter(one.to_str().encode()) for one in (by_bytes, bert, dropping)]


@given(words=WORDS)
def test_tokenizers_from_elsewhere_lose_no_character(words):
    for segmenter in foreign_tokenizers():
        assert_tiled(segmenter, words)


def test_a_foreign_tokenizers_truncation_and_dropout_are_off():
    _, bert, dropping = foreign_tokenizers()
    assert bert.cut(["aaaa", "aa"]) == [[1, 2, 3, 4], [1, 2]]
    assert dropping.cut(["aaaa"] * 20) == [[2, 4]] * 20


@pytest.mark.parametrize(
    ("row", "change", "corpus", "message"),
    [
        ("bpe-5", {}, CORPUS, "larger size"),
        ("bpe-1k", {}, [Document(" ")], "no text"),
        ("bpe-pmi-1k", {}, [Document("water")], "tagged names"),
        ("bpe-dict-1k", {}, CORPUS, "needs a dictionary"),
        ("bpe-1k", {"pre_tokenizer": "x"}, CORPUS, "pre_tokenizer"),
        ("word", {"method": "bep"}, CORPUS, "no segmenter 'bep'"),
        ("word", {"path": "absent.json"}, CORPUS, "absent.json"),
        ("word", {"path": __file__}, CORPUS, "not a Hugging Face tokenizer"),
    ],
)
def test_a_wrong_setting_is_named(row, change, corpus, message):
    config = subword_config(row)
    config.update(change)
    with pytest.raises(UsageError, match=message):
        subwords.learn(config, corpus)


def test_a_stored_name_is_never_imported():
    files = {"segmenter.json": json.dumps({"format_version": 1, "kind": "this"}).encode()}
    with pytest.raises(UsageError, match="needs the segmenter plug-in 'this'"):
        subwords.load(files)
    assert "this" not in sys.modules


@pytest.mark.parametrize("stored", [b"{", b"[]", b'{"format_version": 99, "kind": "word"}'])
def test_a_damaged_or_later_record_is_refused(stored):
    with pytest.raises(UsageError, match="segmenter.json"):
        subwords.load({"segmenter.json": stored})


@pytest.mark.parametrize("cuts", [[[2]], [[0, 3]], [[2, 1, 3]], []])
def test_a_plugin_that_would_misplace_mentions_is_stopped(cuts):
    class Faulty:
        def cut(self, words):
            return cuts

    with pytest.raises(UsageError, match="segmenter faulty"):
        plugins.PluginSegmenter("faulty", Faulty()).cut(["abc"])
