from dataclasses import replace

import pytest

from chemextract.experiments.note_markup import parse_note
from chemextract.experiments.relation_cues import ENGLISH_CUES
from chemextract.relations import tokens
from chemextract.relations.batch import REACH
from chemextract.relations.concepts import Hierarchy
from chemextract.relations.document_model import Setting
from chemextract.relations.labels import Labels
from chemextract.relations.wording import wording_features

TREE = {"kidney": ["C1"], "failure": ["C1.2", "C7.1"], "acute": ["C1.2.3"], "rash": ["C5"]}
SETTING = Setting(
    "en", Labels(), tokens.Cues.from_classes(ENGLISH_CUES), Hierarchy.from_tree_numbers(TREE)
)


def scene(*markups):
    return SETTING.scene([parse_note(markup) for markup in markups])


def pairs(*markups):
    found = scene(*markups).pairs
    return sorted(zip(found.drugs.tolist(), found.effects.tolist(), strict=True))


@pytest.mark.parametrize(
    ("markup", "positions"),
    [
        ("{urea} 5 mg/kg and {iron} caused [rash], [fever], and [cough].", [0, 0, 2, 2, 2]),
        ("{valproic acid} ({VPA}) caused [rash].", [0, 0, 3]),
        ("{urea} for [pain], [rash] followed.", [0, 2, 4]),
        ("{urea} for [pain]. [Rash] followed.", [0, 2, 3]),
    ],
)
def test_a_list_is_one_placeholder(markup, positions):
    assert scene(markup).batch.outline.positions.tolist() == positions


@pytest.mark.parametrize(
    "typed",
    [
        "{UREA}\u2011INDUCED [RASH] DEVELOPED AFTER 20 DAYS.",
        "{Urea}-induced\r\n[rash]  devel\u00adoped\u200b after\u00a0２０ days.",
    ],
)
def test_typography_changes_no_feature(typed):
    one, other = scene("{Urea}-induced [rash] developed after 14 days."), scene(typed)
    difference = wording_features(one.batch, one.pairs) - wording_features(other.batch, other.pairs)
    assert difference.count_nonzero() == 0


def test_pairs_reach_any_distance_but_stay_in_their_document():
    far = "{Urea} was given. " + "All was well. " * 500 + "[Rash] followed."
    assert pairs(far, "[Pain] and {iron}.") == [(0, 1), (3, 2)]
    assert scene(far).pairs.sentence_distances.tolist() == [501]


def test_across_sentences_only_the_nearest_mentions_pair_up():
    assert pairs("{Urea} was given. More {urea}. [Rash] came. The [rash] left.") == [(1, 2)]
    assert pairs("{Urea} or {urea} caused [rash].") == [(0, 2), (1, 2)]


def test_pairs_grow_linearly_and_a_long_list_is_reached_to_its_end():
    crowded = " ".join(f"{{drug{n}}} [sign{n}]" for n in range(1000))
    assert len(pairs(crowded)) <= 2 * REACH * 2000
    assert len(pairs("{Urea} caused " + ", ".join(f"[sign{n}]" for n in range(100)))) == 100


def test_an_abbreviation_without_an_id_is_its_long_forms_concept():
    batch = scene("{Valproic acid} ({VPA}) and {iron} caused [rash].").batch
    assert batch.concepts.tolist() == [0, 0, 1, 2]


def test_the_hierarchy_orders_the_concepts_of_one_document_only():
    def linked(markup):
        note = parse_note(markup)
        return replace(note, mentions=tuple(replace(m, ids=(m.text,)) for m in note.mentions))

    found = SETTING.scene([linked("{urea} [acute] [rash] [kidney]"), linked("{urea} [failure]")])
    keys, concepts = found.batch.keys, found.concepts
    ordered = zip(concepts.narrower, concepts.broader, strict=True)
    assert [(keys[a], keys[b]) for a, b in ordered] == [(("acute",), ("kidney",))]
