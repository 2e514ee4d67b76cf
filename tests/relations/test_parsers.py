import importlib.util

import pytest

from chemextract.errors import UsageError
from chemextract.relations import syntax
from chemextract.relations.parse_cache import cached
from chemextract.relations.parsers import DEFAULT_PARSERS, load_parser

FIGURE_3 = "アクトス投与で改善するが浮腫が出現するため中止。"


def real_parser(language):
    if not importlib.util.find_spec(DEFAULT_PARSERS[language]):
        pytest.skip(f"{DEFAULT_PARSERS[language]} is not installed")
    return load_parser(language, DEFAULT_PARSERS[language])


def span(text, name):
    return text.index(name), text.index(name) + len(name)


@pytest.mark.parametrize(
    ("text", "drug"),
    [(FIGURE_3, "アクトス"), ("ｱｸﾄｽ投与で改善\r\nするが浮腫が出現するため中止｡", "ｱｸﾄｽ")],
)
def test_figure_3_gives_the_papers_path(text, drug):
    [tree] = real_parser("ja")([text])
    path = syntax.shortest_path(tree, span(text, drug), span(text, "浮腫"))
    lemmas = "アクトス 投与 で 改善 する が 浮腫 が 出現 する ため 中止 。"
    assert " ".join(tree.lemmas_of(path)) == lemmas
    verb, role = syntax.governor(tree, span(text, "浮腫"))
    assert (tree.verbs[verb], role) == ("出現", "が")


def test_hard_wraps_and_invisible_characters_leave_an_english_tree_alone():
    texts = ["Aspirin caused a severe rash.", "Aspirin\u200b caused\r\n  a severe rash."]
    for text, tree in zip(texts, real_parser("en")(texts), strict=True):
        path = syntax.shortest_path(tree, span(text, "Aspirin"), span(text, "severe rash"))
        assert tree.lemmas_of(path) == ["aspirin", "cause", "rash"]


@pytest.mark.parametrize(
    ("language", "words"), [("en", "it rained. we left "), ("ja", "雨だ。帰る、")]
)
def test_any_sentence_gives_one_tree(language, words, monkeypatch):
    monkeypatch.setattr("chemextract.relations.parsers._LONGEST", 40)
    long, blank = real_parser(language)([words * 12, "\u200b"])
    for tree in (long, blank):
        assert tree.heads.count(syntax.ROOT) == 1
        assert len({tree.path_to_root(chunk)[-1] for chunk in tree.chunks}) == 1
    assert long.starts == sorted(long.starts)
    assert long.starts[-1] > 11 * len(words)


def test_a_missing_parser_gives_the_command_that_installs_it():
    with pytest.raises(UsageError, match="python -m spacy download en_absent"):
        load_parser("en", "en_absent")(["It rained."])
    with pytest.raises(UsageError, match=r"pip install .chemextract\[ja\]"):
        load_parser("ja", "ja_absent")(["雨。"])


def test_the_cache_parses_a_sentence_once_for_each_parser(tmp_path):
    asked = []

    def parser(sentences):
        asked.extend(sentences)
        return [syntax.Tree([0], [s], [0], [syntax.ROOT], ["ROOT"], [""]) for s in sentences]

    first = cached(parser, "one", tmp_path)(["a", "b", "a"])
    assert cached(parser, "one", tmp_path)(["b", "c"])[0] == first[1]
    cached(parser, "another", tmp_path)(["a"])
    assert asked == ["a", "b", "c", "a"]
