from dataclasses import replace
from types import SimpleNamespace

import pytest

from chemextract.document import Document, Mention, ModelStamp, Relation, Section
from chemextract.report.extraction import write_report
from chemextract.report.listing import ListedRow, Listing, write_listing

CISPLATIN = {"type": "Chemical", "ids": ("MESH:D002945",), "preferred_name": "Cisplatin"}
NAMES = {
    "Cisplatin": {**CISPLATIN, "score": 0.99},
    "CDDP": {**CISPLATIN, "score": 0.6},
    "urea": {"type": "Chemical", "score": 0.9},
    "deafness": {"type": "Disease", "score": 0.9},
    "ﾊﾞﾝｺﾏｲｼﾝ": {"type": "Drug", "score": 0.9},
    "発疹": {"type": "Disease", "score": 0.9, "assertion": "denied"},
}


def labelled(id, text, relation_score=None):
    found = sorted((text.index(name), name) for name in NAMES if name in text)
    mentions = tuple(Mention(at, at + len(name), name, **NAMES[name]) for at, name in found)
    relations = (Relation("AdverseEffect", 0, 1, relation_score),) if relation_score else ()
    return Document(text, id, mentions, relations)


DOCUMENTS = [
    labelled("a", "𠮷 Cisplatin caused deafness in a child.", 0.9),
    labelled("b", "We measured urea in rats."),
    labelled("c", "CDDP was given to rats. Later came deafness.", 0.4),
]


@pytest.fixture
def report(visit, tmp_path):
    def open_report(documents, find_structures=None, **options):
        write_report(iter(documents), tmp_path / "report.html", find_structures)
        return visit(tmp_path / "report.html", **options)

    return open_report


def set_filter(page, name, value):
    page.fill(f"#{name}", value)
    page.evaluate("new Promise(requestAnimationFrame)")


def table(page):
    return [row.split() for row in page.locator("#index tbody tr").all_inner_texts()]


def listed(page):
    return page.locator("article:visible .citation b").all_inner_texts()


def test_tables_count_and_lead_to_each_passage(report):
    page = report(DOCUMENTS)
    assert table(page) == [["Cisplatin", "MESH:D002945", "2", "2"], ["urea", "1", "1"]]
    assert page.get_attribute("#index a.id", "href").endswith("nih.gov/record/ui?ui=D002945")
    page.click("#index td > a")
    assert (listed(page), page.inner_text(".current")) == (["a", "c"], "Cisplatin")
    page.click("#next")
    assert (page.inner_text("#place"), page.inner_text(".current")) == ("Passage 2 of 2", "CDDP")

    page.click("[data-tab=pairs]")
    assert table(page) == [["Cisplatin", "→", "deafness", "2", "0.90"]]
    page.click("#index td > a")
    assert page.inner_text(".current blockquote") == DOCUMENTS[0].text
    page.click("#clear")
    assert listed(page) == ["a", "b", "c"]
    page.go_back()
    assert listed(page) == ["a", "c"]


def test_search_and_sliders_narrow_documents_and_counts(report):
    page = report(DOCUMENTS)
    for query, expected in {"RATS": "bc", "cisplatin": "ac", "d002945 rats": "c", "?": ""}.items():
        set_filter(page, "search", query)
        assert listed(page) == list(expected)
    set_filter(page, "search", "")
    set_filter(page, "mention_score", "0.7")
    assert table(page)[0] == ["Cisplatin", "MESH:D002945", "1", "1"]
    assert page.locator("mark.weak").all_inner_texts() == ["CDDP"]
    set_filter(page, "relation_score", "0.5")
    assert page.locator("li:visible .score").all_inner_texts() == ["0.90"]


def test_every_field_stays_text(report):
    odd = "</script><img src=x onerror=\"document.title='run'\"><!--<script> Na<b> & p<0.05"
    mention = Mention(0, len(odd), odd, odd, 0.5, (f"MESH:{odd}", odd), odd, (), odd, odd)
    meta = dict.fromkeys(("doi", "pmid", "date", "journal", "source", "row"), odd)
    document = Document(odd + "\ud800", odd, (mention, mention), (Relation(odd, 0, 1),))
    document = replace(document, meta={**meta, "columns": {odd: odd}}, model=ModelStamp(odd, odd))
    page = report([replace(document, sections=(Section(odd, 0, len(odd)),))])
    page.click("mark[data-c] mark")
    assert page.inner_text(".text p") == page.inner_text("#choice h2") == odd
    assert (page.title(), page.locator("img[onerror]").count()) == ("Extraction report", 0)


def test_japanese_notes_get_a_japanese_page_and_any_width_or_kana_finds_them(report):
    page = report([labelled("1", "ﾊﾞﾝｺﾏｲｼﾝを投与した。発疹はない。"), labelled("2", "経過は良好。")])
    assert (page.get_attribute("html", "lang"), page.title()) == ("ja", "抽出レポート")
    assert page.get_attribute("mark.denied", "data-note") == "否定"
    assert table(page) == [["バンコマイシン", "1", "1"]]
    set_filter(page, "search", "ばんこ")
    assert listed(page) == ["1"]


def test_of_three_thousand_documents_few_are_laid_out_and_the_last_is_reached(report):
    page = report([replace(DOCUMENTS[0], id=str(number)) for number in range(3000)])
    assert 0 < page.locator("article.shown").count() <= 40
    assert table(page)[0][2:] == ["3,000", "3,000"]
    page.click("#index td > a")
    page.click("#previous")
    assert page.inner_text("article:has(.current) .citation") == "2999"
    assert page.locator("article.shown").count() <= 40


def test_a_chosen_compound_is_drawn(report):
    pytest.importorskip("rdkit")
    urea = SimpleNamespace(smiles="NC(N)=O", source="PubChem, by name")
    page = report(DOCUMENTS, lambda queries: [urea if q[0] == "urea" else None for q in queries])
    page.click("#index >> text=urea")
    assert page.evaluate("document.querySelector('img').decode().then(() => true)")
    assert page.inner_text("figcaption") == "PubChem, by name"


def test_without_scripts_all_documents_can_be_read(report):
    assert listed(report(DOCUMENTS, java_script_enabled=False)) == ["a", "b", "c"]


def test_no_documents_make_a_page_that_says_so(report):
    assert report([]).inner_text("#documents .nothing") == "Nothing to show."


def test_a_listing_filters_by_group_text_and_score_but_never_hides_the_unscored(visit, tmp_path):
    rows = [ListedRow(["x1"], "<x>", 0.9), ListedRow(["y2"], "y", 0.2), ListedRow(["z2"])]
    listing = Listing("screen", "en", ["product"], rows, "product", ["<x>", "y"], scored=True)
    write_listing(listing, tmp_path / "week.html")
    page = visit(tmp_path / "week.html")
    cells = page.locator("td:visible")
    set_filter(page, "least_score", "0.5")
    assert cells.all_inner_texts() == ["x1", "z2"]
    set_filter(page, "search", "2")
    assert cells.all_inner_texts() == ["z2"]
    page.select_option("#group", label="<x>")
    set_filter(page, "search", "")
    assert cells.all_inner_texts() == ["x1"]
