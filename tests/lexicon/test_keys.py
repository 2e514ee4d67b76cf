import pytest

from chemextract.lexicon.keys import name_key


@pytest.mark.parametrize(
    "spellings",
    [
        ("5-fluorouracil", "5\u2011Fluorouracil", "5 fluoro\u200buracil"),
        ("β-oestradiol", "Beta-Estradiol", "ß-estradiol"),
        ("Sjögren's syndrome", "Sjogren syndrome", "SJÖGREN’S SYNDROME"),
        ("Ca2+", "Ca(2+)", "Ca²⁺"),
        ("ketamine", "(±)-ketamine", "(+/-)-ketamine"),
        ("バンコマイシン", "ﾊﾞﾝｺﾏｲｼﾝ", "ハ\u3099ンコマイシン"),
    ],
)
def test_harmless_spellings_share_a_key(spellings):
    assert len(set(map(name_key, spellings))) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("CO", "Co"),
        ("1,2-diol", "12-diol"),
        ("2'-deoxyuridine", "2-deoxyuridine"),
        ("(+)-menthol", "(-)-menthol", "menthol"),
        ("バルプロ酸", "ハルフロ酸"),
    ],
)
def test_marks_that_make_another_compound_are_kept(names):
    assert len(set(map(name_key, names))) == len(names)
