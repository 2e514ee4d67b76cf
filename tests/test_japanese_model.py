"""The shipped Japanese model, on text that is not in its training set."""

import json
import textwrap
import unicodedata
from pathlib import Path

import pytest

import chemextract
from chemextract import store
from chemextract.cli.main import main

pytest.importorskip("sudachipy")

EXAMPLE = Path(__file__).parents[1] / "examples" / "discharge_summary_ja.txt"


@pytest.fixture(scope="module")
def extract():
    return chemextract.load()


def pairs(document):
    mentions = document.mentions
    return [(mentions[r.drug].text, mentions[r.effect].text) for r in document.relations]


def test_the_papers_example(extract):
    assert pairs(extract("アクトス投与で改善するが浮腫が出現するため中止。")) == [
        ("アクトス", "浮腫")
    ]


def test_an_effect_two_sentences_after_its_drug(extract):
    document = extract("セフジニルの内服を開始した。食事は摂れていた。4日後に蕁麻疹が出現した。")
    assert pairs(document) == [("セフジニル", "蕁麻疹")]
    assert document.relations[0].sentence_distance == 2


@pytest.mark.parametrize(
    "text",
    [
        "糖尿病に対しメトホルミンを開始した。発疹は認めず。",
        "ロキソニンで頭痛は改善した。",
        "喘息の既往があり、アムロジピンを内服している。",
        "シスプラチン投与後、悪心、嘔吐なし。",
        "ファモチジンは胃潰瘍の治療に使われる。",
    ],
)
def test_treatments_histories_and_denials_are_no_adverse_effects(extract, text):
    document = extract(text)
    assert {mention.type for mention in document.mentions} == {"Drug", "Disease"}
    assert pairs(document) == []


def test_each_name_of_a_list_is_a_mention(extract):
    document = extract("シスプラチン投与後に悪心、嘔吐と難聴が出現した。")
    assert [effect for _, effect in pairs(document)] == ["悪心", "嘔吐", "難聴"]


def test_offsets_are_those_of_the_untouched_text(extract):
    mentions = extract("㈱製の5㎎錠、ﾊﾞﾝｺﾏｲｼﾝで発疹。").mentions
    assert [(m.start, m.end, m.text) for m in mentions] == [(7, 15, "ﾊﾞﾝｺﾏｲｼﾝ"), (16, 18, "発疹")]


def test_the_last_drug_of_a_long_note_is_found(extract):
    assert extract("経過は良好。" * 5000 + "ヘパリンを投与。").mentions[-1].text == "ヘパリン"


def test_wrapped_and_decomposed_text_gives_the_same_pairs(extract):
    text = (
        "関節リウマチに対して先月の初めからサラゾスルファピリジンを開始したところ、"
        "二週間ほどたって肝機能障害が出現した。休薬により数値は速やかに正常化した。"
    )
    for written in (text, "\n".join(textwrap.wrap(text, 22)), unicodedata.normalize("NFD", text)):
        found = [
            tuple(unicodedata.normalize("NFC", name).replace("\n", "") for name in pair)
            for pair in pairs(extract(written))
        ]
        assert found == [("サラゾスルファピリジン", "肝機能障害")]


def test_the_example_saved_as_shift_jis_links_brands_to_ingredients(tmp_path):
    note, prices, output = (
        tmp_path / "退院サマリ.txt",
        tmp_path / "薬価.csv",
        tmp_path / "out.jsonl",
    )
    note.write_bytes(EXAMPLE.read_text("utf-8").replace("\n", "\r\n").encode("cp932"))
    rows = "薬価基準収載医薬品コード,成分名,品名\r\n0,ピオグリタゾン塩酸塩,アクトス錠３０\r\n"
    prices.write_bytes(rows.encode("cp932"))
    assert main(["extract", str(note), f"--lexicon={prices}", f"--output={output}"]) == 0
    result = json.loads(output.read_bytes())
    mentions = result["mentions"]
    found = [
        (mentions[r["drug"]]["text"], mentions[r["effect"]]["text"]) for r in result["relations"]
    ]
    assert found == [("アクトス", "浮腫"), ("レボフロキサシン", "蕁麻疹")]
    assert mentions[result["relations"][0]["drug"]]["preferred_name"] == "ピオグリタゾン塩酸塩"
    assert [m["text"] for m in mentions if m.get("assertion") == "denied"] == ["発熱", "呼吸困難"]


def test_the_model_is_within_its_size():
    assert sum(path.stat().st_size for path in (store.SHIPPED / "ja").rglob("*.*")) < 8_000_000
