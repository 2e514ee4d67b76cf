import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemextract.text.abbreviations import find_abbreviations


def pairs(text):
    return [(pair.short, pair.long) for pair in find_abbreviations(text)]


def test_citations_and_list_numbers_define_nothing():
    text = "Valproic acid (VPA) raised ammonia (Sato et al., 2001) in group (ii)."
    assert pairs(text) == [("VPA", "Valproic acid")]


@pytest.mark.parametrize(
    ("long", "short", "written"),
    [
        ("2,4-dinitrophenol", "DNP", "(DNP)"),
        ("benzo[a]pyrene", "B[a]P", "(B[a]P)"),
        ("di(2-ethylhexyl) phthalate", "DEHP", "[DEHP]"),
        ("2,4-dichlorophenoxyacetic acid", "2,4-D", "(2,4-D)"),
        ("5-fluorouracil", "5-FU", "(5-FU; 20 mg/kg)"),
        ("transforming growth factor beta", "TGF-β", "(TGF-β)"),
        ("sodium\nvalproate", "SV", "(SV)"),
    ],
)
def test_chemical_names_keep_their_locants_and_brackets(long, short, written):
    assert pairs(f"İzmir rats got {long} {written} daily.") == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "Morphine is potent (i.p.) in rats.",
        "A similar trial was reported (Sato, 2001).",
        "The findings agree (Fig. 2).",
        "Many drugs were given. Most (DM) worked.",
        "Copper(II) ions in iron (III) salts.",
        "It made gains (mg/kg).",
    ],
)
def test_other_brackets_define_nothing(text):
    assert pairs(text) == []


@given(st.lists(st.sampled_from(["acid ", "base ", "(AB)", " (AB) ", "(", "] ", "İ", "ß ", "\n"])))
def test_spans_point_into_the_untouched_text(pieces):
    text = "".join(pieces) + " acid base (AB)"
    found = find_abbreviations(text)
    assert found
    for pair in found:
        assert text[slice(*pair.short_span)] == pair.short
        assert text[slice(*pair.long_span)] == pair.long
