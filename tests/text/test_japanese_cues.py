import pytest

from chemextract.experiments.note_markup import parse_note
from chemextract.text.japanese_cues import find_assertions


@pytest.mark.parametrize(
    "markup",
    [
        "[発疹|-]は認めず、[発熱]を認めた。",
        "[発疹|-]なし",
        "[発疹|-]：無",
        "[悪心|-]、[嘔吐|-]や[下痢|-]はみられなかった。",
        "[咳|-]も[痰|-]もありません。",
        "[浮腫|-]（－）、[黄疸]（＋）",
        "[ﾒﾏｲ|-]の訴えはない",
        "[副作用|-]の出現なく終了した。",
        "[皮疹|-]は出現していない。",
        "[脳梗塞|-]はＭＲＩで否定された。",
        "[出血|-]を疑う所見なし。",
        "[結核|-]の既往はない。",
        "[発疹]は改善せず、[発熱]も治まらない。",
        "[発疹]が出現し[発熱|-]はない。",
        "[疼痛]はなくなった。",
        "[疼痛]がないわけではない。",
        "[無顆粒球症]と[食欲不振]をきたした。",
        "[皮疹]も[瘢痕|-]を残さず消えた。",
        "[薬疹|?]の疑い。",
        "[薬疹|?]は否定できない。",
        "[肺炎|?]、[心不全|?]の可能性がある。",
        "r/o [肺炎|?]",
        "[喘息|<]と[痛風|<]の既往があり、[発熱]で来院。",
        "【既往歴】[胃癌|<]、[高血圧|<]【現病歴】[腹痛]が出た。",
    ],
)
def test_cues_reach_over_lists_but_not_over_predicates(markup):
    note = parse_note(markup)
    found = find_assertions(note.text, [(m.start, m.end) for m in note.mentions])
    assert found == [mention.assertion for mention in note.mentions]


def test_overlapping_mentions_share_their_cue():
    assert find_assertions("薬剤性肝障害なし", [(3, 6), (0, 6)]) == ["denied", "denied"]
