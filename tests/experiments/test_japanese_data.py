import csv

import pytest

from chemextract.experiments.crade import with_weak_relations
from chemextract.experiments.japanese_data import join_lists, split_lists
from chemextract.experiments.japanese_notes import load_notes
from chemextract.experiments.note_markup import parse_note
from chemextract.text.japanese import sentence_spans


def pairs(document):
    mentions = document.mentions
    return [(mentions[r.drug].text, mentions[r.effect].text) for r in document.relations]


def test_markup_gives_offsets_assertions_and_links():
    note = parse_note("[痛み|+]に{甲|a}と{乙|b}。[発疹|ab]と[下痢|b]、[熱|-]なし。")
    assert note.text == "痛みに甲と乙。発疹と下痢、熱なし。"
    assert all(note.text[m.start : m.end] == m.text for m in note.mentions)
    assert pairs(note) == [("甲", "発疹"), ("乙", "発疹"), ("乙", "下痢")]
    assert [m.text for m in note.mentions if m.assertion == "denied"] == ["熱"]


def test_the_notes_are_distinct_well_formed_and_reach_across_sentences():
    notes = load_notes()
    assert len({note.text for note in notes}) == len(notes)
    assert not [note.id for note in notes if set(note.text) & set("{}[]|")]
    # The example that the tests of the shipped model use must stay unseen.
    assert not any("アクトス" in note.text for note in notes)
    distances = []
    for note in notes:
        starts = [start for start, _ in sentence_spans(note.text)]
        sentence = [sum(start <= m.start for start in starts) for m in note.mentions]
        distances += [abs(sentence[r.drug] - sentence[r.effect]) for r in note.relations]
    assert len(distances) >= 600
    assert sum(distance > 0 for distance in distances) >= len(distances) / 3
    assert sum(distance > 2 for distance in distances) >= 50


@pytest.mark.parametrize(
    ("whole", "names"),
    [
        ("悪心，嘔吐と下痢", ["悪心", "嘔吐", "下痢"]),
        ("肝硬変および腹水", ["肝硬変", "腹水"]),
        ("ＡＳＴ，ＡＬＴ上昇", ["ＡＳＴ，ＡＬＴ上昇"]),
        ("病変（結石，壊死）", ["病変（結石，壊死）"]),
        ("もやもや病", ["もやもや病"]),
    ],
)
def test_lists_are_cut_into_names_and_joined_again(whole, names):
    published = parse_note(f"昨日[{whole}]があり[発熱]した。")
    split = split_lists(published)
    assert [split.text[m.start : m.end] for m in split.mentions] == [*names, "発熱"]
    assert join_lists(split) == published


def test_ratings_link_likely_culprits_to_likely_events(tmp_path):
    report = parse_note("{甲}と{乙}で[発疹]。[肺炎]は軽快。[下痢]も出た。[発疹]は消えた。")
    path = tmp_path / "ratings.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        rows = csv.writer(stream)
        rows.writerow(["tag", "question", "answer"])
        for name, answer in {"甲": "D", "乙": "B", "発疹": "C", "肺炎": "A", "下痢": "D"}.items():
            rows.writerow(["", f"「{name}」がADEである可能性は？\n「{report.text}\n」", answer])
    [rated] = with_weak_relations([report, parse_note("{丙}で[咳]。")], path)
    assert pairs(rated) == [("甲", "発疹"), ("甲", "下痢")]
