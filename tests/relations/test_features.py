"""Each feature on trees that are written out here."""

from dataclasses import replace

import pytest

from chemextract.experiments.note_markup import parse_note
from chemextract.relations.candidates import find_candidates
from chemextract.relations.features import FEATURE_SETS, FEATURES, describe, pairs_of
from chemextract.relations.labels import Labels
from chemextract.relations.syntax import ROOT, Tree, join
from chemextract.text.sentences import sentence_spans

NOTE = parse_note(
    "Use of high dose of {urea} caused [rash] despite {iron}. Later [dry cough] followed."
)


def tree(sentence, heads, roles, verbs):
    words = sentence.split()
    starts = [len(" ".join(words[:i])) + (i > 0) for i in range(len(words))]
    lemmas = [word.lower().rstrip(".") for word in words]
    verbs = [lemma if lemma in verbs else "" for lemma in lemmas]
    return Tree(starts, lemmas, range(len(words)), heads, roles.split(), verbs)


FIRST = tree(
    "Use of high dose of urea caused rash despite iron.",
    [6, 0, 3, 1, 3, 4, ROOT, 6, 6, 8],
    "nsubj of amod pobj of pobj ROOT dobj despite pobj",
    {"caused"},
)
SECOND = tree("Later dry cough followed.", [3, 2, 3, ROOT], "advmod amod nsubj ROOT", {"followed"})


def pair(drug, effect, note=NOTE):
    spans = sentence_spans(note)
    candidates = find_candidates(note, spans, Labels())
    pairs = pairs_of(note, candidates, spans, {0: FIRST, 1: SECOND}, Labels())
    return next(p for p in pairs if (p.a.mention.text, p.b.mention.text) == (drug, effect))


@pytest.mark.parametrize(
    ("drug", "effect", "feature", "expected"),
    [
        ("urea", "rash", "character_distance", "4"),  # 8 to 15
        ("urea", "dry cough", "character_distance", "6"),  # 32 to 63
        ("urea", "rash", "morpheme_distance", "1"),
        ("urea", "dry cough", "morpheme_distance", "3"),  # 4 to 7
        ("urea", "rash", "sentence_distance", "0"),
        ("urea", "dry cough", "sentence_distance", "1"),
        ("urea", "rash", "order", "drug first"),
        ("iron", "rash", "order", ""),
        ("urea", "rash", "subtypes", "a Drug,b Disease"),
        ("iron", "rash", "between", "despite"),
        ("urea", "dry cough", "between", "caused,rash,despite,iron,later"),
        ("iron", "rash", "shortest_path", "caused,rash,despite,iron"),
        ("iron", "dry cough", "shortest_path", "caused,despite,iron,cough,followed"),
        ("urea", "dry cough", "path_a", "use,of,dose,of,urea,caused"),
        ("urea", "dry cough", "path_b", "cough,followed"),
        (
            "urea",
            "rash",
            "cut_paths_a",
            "1 of,1 urea,2 dose,2 of,2 urea,4 use,4 of,4 dose,4 of,4 urea",
        ),
        ("urea", "rash", "cut_paths_b", "1 caused,1 rash,2 caused,2 rash,4 caused,4 rash"),
        ("urea", "rash", "other_paths_a", "caused,despite,iron"),
        ("urea", "rash", "other_paths_b", ""),
        ("urea", "dry cough", "other_paths_b", "caused,rash"),
        ("urea", "dry cough", "own_chunks", "a urea,b cough"),
        ("iron", "rash", "arguments_a", "verb caused,role despite,both caused despite"),
        ("iron", "dry cough", "arguments_b", "verb followed,role nsubj,both followed nsubj"),
    ],
)
def test_feature(drug, effect, feature, expected):
    assert ",".join(FEATURES[feature](pair(drug, effect))) == expected


def test_a_subtype_stands_before_the_type():
    note = replace(NOTE, mentions=tuple(replace(m, subtype="TRIVIAL") for m in NOTE.mentions))
    assert FEATURES["subtypes"](pair("urea", "rash", note)) == ["a TRIVIAL", "b TRIVIAL"]


def test_the_first_root_hangs_on_the_second():
    joined = join(SECOND, SECOND, 26)
    assert joined.heads == [3, 2, 3, 7, 7, 6, 7, ROOT]
    assert joined.starts[4:] == [26, 32, 36, 42]


def test_the_sets_are_the_columns_of_the_papers_table():
    sizes = {name: len(features) for name, features in FEATURE_SETS.items()}
    assert [sizes[name] for name in ("basic", "s-path", "ab-path", "ab-path2")] == [6, 7, 8, 12]
    assert "shortest_path" not in FEATURE_SETS["ab-path2"]
    features = describe(pair("urea", "rash"), "ab-path")
    assert {"between=caused", "path_a=caused", "path_b=caused"} < features
