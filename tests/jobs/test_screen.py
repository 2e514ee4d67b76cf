import csv
from dataclasses import replace

import lxml.html
import openpyxl
import pytest

from chemextract import store
from chemextract.document import Abbreviation, Document, Mention, Relation, Section
from chemextract.jobs.overlooked import with_overlooked
from chemextract.jobs.screen import screen
from chemextract.jobs.screen_files import choose_writer
from chemextract.jobs.watchlist import Watchlist
from chemextract.lexicon.user import Term, UserLexicon
from chemextract.pipeline import Settings

TERMS = [Term("Taxol", "P-1"), Term("ZK-12", None, "Zeta"), Term("Eliquis"), Term("ヘパリン")]


@pytest.fixture(scope="module")
def model():
    return store.open_model("en")


@pytest.fixture(scope="module")
def watchlist(model):
    return Watchlist(UserLexicon(TERMS), model)


def report(id, drug, score=None, ids=(), **fields):
    text = f"She took {drug}. A rash followed."
    at = text.index("rash")
    mentions = (
        Mention(9, 9 + len(drug), drug, "Chemical", ids=ids),
        Mention(at, at + 4, "rash", "Disease"),
    )
    relations = (Relation("AdverseEffect", 0, 1, score),) if score else ()
    return Document(text, id, mentions, relations, **fields)


def title_only(id, title, *mentions):
    return Document(title, id, mentions, sections=(Section("title", 0, len(title)),))


def summary(documents, watchlist):
    rows = screen(documents, watchlist, lambda _: 0.5).rows
    return [(row.document.id, row.product and row.product.name, row.status) for row in rows]


def test_rows_are_ranked_and_none_is_dropped_for_lack_of_a_relation(watchlist):
    documents = [
        title_only("letter", "An odd rash"),
        report("none", "Taxol"),
        report("unwatched", "urea", 0.99),
        report("weak", "Taxol", 0.3),
        report("indexed", "urea", meta={"mesh_headings": [{"name": "x", "id": "MESH:D017239"}]}),
        report("strong", "zk‑12".upper(), 0.9),
    ]
    assert summary(documents, watchlist) == [
        ("strong", "Zeta", "effect found"),
        ("weak", "Taxol", "possible effect"),
        ("none", "Taxol", "no effect found"),
        ("indexed", "Taxol", "indexed only"),
        ("letter", None, "not screened"),
    ]


@pytest.mark.parametrize(
    ("listed", "written", "ids"),
    [
        ("Taxol", "paclitaxel", ("MESH:D017239",)),
        ("Taxol", "nab-paclitaxel", ()),
        ("Lipitor 20 mg tablets", "atorvastatin", ("MESH:D000069059",)),
        ("amlodipine/valsartan", "valsartan", ("MESH:D000068756",)),
        ("metformin hydrochloride", "metformin", ("MESH:D008687",)),
        ("lithium", "lithium carbonate", ("MESH:D016651",)),
        ("lithium carbonate", "lithium", ("MESH:D008094",)),
        ("corticotropin", "synthetic ACTH", ()),
        ("ヘパリン", "ﾍﾊﾟﾘﾝ", ()),
    ],
)
def test_a_product_is_found_under_its_other_names(model, listed, written, ids):
    watchlist = Watchlist(UserLexicon([Term(listed)]), model)
    documents = [
        report("1", written, 0.9, ids),
        report("2", "docetaxel", 0.9, ("MESH:D000077143",)),
    ]
    assert summary(documents, watchlist) == [("1", listed, "effect found")]


def test_a_longer_name_that_holds_the_product_is_marked_and_ranks_lower(watchlist):
    documents = [report("1", "Taxol C", 0.9), report("2", "Taxol", 0.6)]
    rows = screen(documents, watchlist, lambda _: 0.5).rows
    assert [(row.document.id, row.by_related_name) for row in rows] == [("2", False), ("1", True)]


def test_a_synonym_of_several_words_replaces_the_disease_inside_it(model):
    watchlist = Watchlist(UserLexicon([Term("Hepatitis B Vaccines")]), model)
    disease = Mention(8, 19, "hepatitis B", "Disease")
    document = Document("She had hepatitis B vaccine.", mentions=(disease,))
    [found] = with_overlooked([document], watchlist, Settings())
    assert [(m.text, m.ids) for m in found.mentions] == [("hepatitis B vaccine", ("MESH:D017325",))]


def test_several_likely_effects_outrank_one(watchlist):
    one = report("one", "Taxol", 0.7)
    two = replace(
        one,
        id="two",
        mentions=(*one.mentions, Mention(4, 8, "took", "Disease")),
        relations=(Relation("AdverseEffect", 0, 1, 0.6), Relation("AdverseEffect", 0, 2, 0.5)),
    )
    rows = screen([one, two], watchlist, lambda _: 0.5).rows
    assert [(row.document.id, round(row.score, 2)) for row in rows] == [("two", 0.8), ("one", 0.7)]


def test_a_synonym_that_the_tagger_missed_is_found_and_related_but_plain_words_are_not(model):
    watchlist = Watchlist(UserLexicon([Term("corticotropin"), Term("chlordiazepoxide")]), model)
    text = "ACTH-induced hypertension was worse than in a control."
    missed = Document(text, "missed", (Mention(13, 25, "hypertension", "Disease"),))
    other = Document("The adult care team handover (ACTH) went well.", "defined otherwise")
    other = replace(
        other, abbreviations=(Abbreviation("ACTH", other.text[4:28], (30, 34), (4, 28)),)
    )
    found, unchanged = with_overlooked([missed, other], watchlist, Settings(relation_threshold=0))
    assert [mention.text for mention in found.mentions] == ["ACTH", "hypertension"]
    assert [(relation.drug, relation.effect) for relation in found.relations] == [(0, 1)]
    assert unchanged == other


@pytest.fixture
def written(watchlist, tmp_path):
    meta = {"doi": "10.5555/1", "date": "2026-03", "publication_types": ["Case Reports", "Letter"]}
    columns = {"患者ID": "007", "status": "=<b>ward"}
    documents = [
        report("1", "Taxol", 0.9, meta={**meta, "columns": columns}),
        title_only("2", "Taxol again", Mention(0, 5, "Taxol", "Chemical")),
    ]

    def write(name):
        result = screen(documents, watchlist, lambda _: 0.5)
        choose_writer(tmp_path / name)(result, ["scan.pdf: no text"], tmp_path / name)
        return tmp_path / name

    return write


def test_the_table_has_evidence_citation_own_columns_and_what_was_not_screened(written):
    with written("week.csv").open(encoding="utf-8-sig", newline="") as stream:
        found, title, unread = csv.DictReader(stream)
    expected = {
        "患者ID": "007",
        "status (input)": "'=<b>ward",
        "status": "effect found",
        "effects": "rash",
        "evidence": "She took Taxol. A rash followed.",
        "publication_type": "Case Reports; Letter",
        "date": "2026-03",
        "doi": "10.5555/1",
        "note": "",
    }
    assert {column: found[column] for column in expected} == expected
    assert title["note"] == "No abstract: only the title was read"
    assert (unread["status"], unread["note"]) == ("not screened", "scan.pdf: no text")


def test_the_workbook_shows_what_each_product_was_taken_for(written):
    rows = list(openpyxl.load_workbook(written("week.xlsx"))["products"].values)
    assert rows[1] == ("Taxol", 2, 1, "Taxol", "P-1; MESH:D017239")
    assert rows[3][:2] == ("Eliquis", 0)


def test_the_page_shows_the_same_and_keeps_text_as_text(written):
    page = lxml.html.fromstring(written("week.html").read_bytes())
    assert page.xpath("//tbody//*[@class='columns']")[0].text_content().endswith("=<b>ward")
    assert page.xpath("//tr//*[@class='warning']/text()") == [
        "No abstract: only the title was read"
    ]
    assert page.xpath("//main/details//li/text()")[:3] == ["scan.pdf: no text", "Zeta", "Eliquis"]
