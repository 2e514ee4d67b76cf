import openpyxl
import pytest

from chemextract.document import Document, Mention, Relation, Section
from chemextract.errors import UsageError
from chemextract.lexicon.user import Term, UserLexicon

PRICE_LIST = """区分,薬価基準収載医薬品コード,成分名,規格,品名
内用薬,0000001F1,ゾラミド塩酸塩水和物,５ｍｇ１錠,ゾラックス錠５ｍｇ
内用薬,0000001F2,ゾラミド塩酸塩水和物,５ｍｇ１錠,ゾラミドＯＤ錠５ｍｇ「ヤマ」
外用薬,0000002S1,ケトラン,１枚,ケトリンテープ２０ｍｇ
注射薬,0000003A1,ミルプロ酸ナトリウム,１瓶,注射用ミルケンＲ１００ｍｇ
外用薬,0000004X1,酸素,１Ｌ,酸素
"""


def load(tmp_path, content, name="names.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return UserLexicon.load([tmp_path / name])


def found(lexicon, text, **fields):
    (document,) = lexicon.find([Document(text, **fields)])
    assert all(text[m.start : m.end] == m.text for m in document.mentions)
    return [mention.text for mention in document.mentions]


@pytest.mark.parametrize(
    "content",
    [
        "name,id,preferred_name,type\nZX-12,X:1,zoramide,drug\n",
        "```\nname,id,preferred_name,type\nZX-12,X:1,zoramide,Ｄｒｕｇｓ.\n```",
        "Products;;;\r\n\r\nType;Preferred Name;Name;ID\r\nDrug;zoramide; ZX-12 ;X:1\r\n;;;\r\n",
        "\ufeffZX-12\tX:1\tzoramide\tDRUG",
    ],
)
def test_layouts_give_the_same_terms(tmp_path, content):
    assert load(tmp_path, content).terms == (
        Term("ZX-12", "X:1", "zoramide", "Drug"),
        Term("zoramide", "X:1", "zoramide", "Drug"),
    )


def test_every_column_of_names_is_read(tmp_path):
    lexicon = load(tmp_path, "Drug,Brand,Disease\nzoramide,Zorex,gout\n")
    assert [(t.name, t.preferred_name) for t in lexicon.terms] == [
        ("zoramide", "zoramide"),
        ("Zorex", "zoramide"),
    ]


def test_a_workbook_is_read_without_its_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Ask the curator before editing"])
    sheet = book.create_sheet("List")
    sheet.append(["Product", "ID", "Synonyms"])
    sheet.append(["Zorex", 17, "ZX-12; zoramide"])
    book.save(tmp_path / "names.xlsx")
    assert UserLexicon.load([tmp_path / "names.xlsx"]).lookup("zx 12") == (
        Term("ZX-12", "17", "Zorex"),
    )


@pytest.mark.parametrize("header", ["", "name\n"])
@pytest.mark.parametrize("name", ["names.txt", "names.csv"])
def test_commas_in_a_plain_list_belong_to_the_names(tmp_path, header, name):
    names = ["2,4-dinitrophenol", "N,N-dimethyl-2-propanamine", "urea"]
    lexicon = load(tmp_path, header + "\n".join(names), name)
    assert [term.name for term in lexicon.terms] == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Zorex,zoramide\nMilken,milproate\n", "row 1: the columns are not clear"),
        ("name,id\n2,4-dinitrophenol,X:1\n", "row 2: has more cells"),
        ("name,id\n", "has no names"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        load(tmp_path, content)


def test_a_missing_file_stops_the_run(tmp_path):
    with pytest.raises(UsageError, match="absent.csv"):
        UserLexicon.load([tmp_path / "absent.csv"])


def test_names_are_found_whole_whatever_their_case_and_hyphens():
    lexicon = UserLexicon(map(Term, ["ZX-12", "zoramide", "zoramide oxide", "ALL", "β-zorol"]))
    text = "Zoramide\noxide, zx\u201112, ZX12, beta-zorol and zora\u200bmide, not all: ALL."
    expected = ["Zoramide\noxide", "zx\u201112", "ZX12", "beta-zorol", "zora\u200bmide", "ALL"]
    assert found(lexicon, text) == expected
    assert found(lexicon, "ZX-123, ZX-12a, ZX-12.5, ZX-1 2, dizoramide and zor amide") == []


def test_a_list_typed_in_capitals_has_no_four_letter_acronyms():
    assert found(UserLexicon(map(Term, ["ZINC", "ZORAMIDE"])), "zinc") == ["zinc"]


def test_no_name_crosses_a_section_or_a_paragraph():
    lexicon = UserLexicon([Term("zoramide oxide")])
    assert found(lexicon, "zoramide\n\noxide") == []
    assert found(lexicon, "zoramide oxide", sections=(Section("title", 0, 8),)) == []


def test_longer_mentions_stay_and_shorter_ones_give_way():
    text = "4-hydroxy-zoramide, zoramide forte: rash"
    mentions = (
        Mention(0, 18, text[:18], "Chemical"),
        Mention(20, 28, "zoramide", "Chemical"),
        Mention(36, 40, "rash", "Disease"),
    )
    relations = (Relation("AdverseEffect", 0, 2), Relation("AdverseEffect", 1, 2))
    lexicon = UserLexicon([Term("zoramide"), Term("zoramide forte", type="Drug")])
    (document,) = lexicon.find([Document(text, mentions=mentions, relations=relations)])
    assert [(m.text, m.type) for m in document.mentions] == [
        ("4-hydroxy-zoramide", "Chemical"),
        ("zoramide forte", "Drug"),
        ("rash", "Disease"),
    ]
    assert document.relations == relations[:1]


@pytest.mark.parametrize(
    ("name", "ingredient"),
    [
        *((name, "ゾラミド塩酸塩水和物") for name in ("ゾラックス", "ｿﾞﾗｯｸｽ錠10mg", "塩酸ゾラミド")),
        *((name, "ケトラン") for name in ("ケトリン", "ケトリンテープ")),
        *((name, "ミルプロ酸ナトリウム") for name in ("ミルケン", "ミルケンR", "ミルプロ酸")),
    ],
)
def test_the_price_list_ties_names_in_notes_to_their_ingredient(tmp_path, name, ingredient):
    (term,) = load(tmp_path, PRICE_LIST).lookup(name)
    assert (term.id, term.preferred_name, term.type) == (f"MHLW:{ingredient}", ingredient, "Drug")


def test_japanese_names_are_not_found_inside_longer_words(tmp_path):
    text = "ｿﾞﾗｯｸｽ5mgとケトリンテープ、酸素を使用。ケトリング、酸素飽和度は不変。"
    assert found(load(tmp_path, PRICE_LIST), text) == ["ｿﾞﾗｯｸｽ", "ケトリンテープ", "酸素"]


def test_any_japanese_product_list_gives_brand_names(tmp_path):
    lexicon = load(tmp_path, "製品名,成分名\nゾラックス錠60mg,ゾラミド塩酸塩\nビタミンB12,\n")
    assert found(lexicon, "ゾラックスとゾラミド、ビタミン剤") == ["ゾラックス", "ゾラミド"]
