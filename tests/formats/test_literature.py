"""PubMed, JATS, USPTO, HTML and citation exports."""

import pytest

from chemextract.errors import InputError
from chemextract.formats import source
from chemextract.formats.assembly import iso_date


def parts(document):
    return [(s.name, document.text[s.start : s.end]) for s in document.sections]


def article(pmid, title="Urea", more=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>"
        f"<ArticleTitle>{title}</ArticleTitle>{more}</Article></MedlineCitation></PubmedArticle>\n"
    )


def article_set(*articles, prologue=""):
    return f"{prologue}<PubmedArticleSet>\n{''.join(articles)}</PubmedArticleSet>"


def test_an_abstract_keeps_its_inline_markup_and_all_its_parts(read):
    abstract = """<Abstract>
      <AbstractText Label="AIM">Vitamin D<sub>3</sub> and H<sub>2</sub>O<sub>2</sub>
         act.</AbstractText><AbstractText Label="METHODS"/><AbstractText Label="">Zinc
      <mml:math><mml:msub> <mml:mi>SO</mml:mi> <mml:mn>4</mml:mn> </mml:msub></mml:math>.
    </AbstractText></Abstract>"""
    content = article_set(article(1, "<i>On</i> &alpha;-tocopherol", abstract))
    content = content.replace("Set>", 'Set xmlns:mml="http://www.w3.org/1998/Math/MathML">', 1)
    assert parts(read("a.xml", content)[0]) == [
        ("title", "On α-tocopherol"),
        ("abstract: AIM", "Vitamin D3 and H2O2 act."),
        ("abstract", "Zinc SO4."),
    ]


def test_a_citation_keeps_its_metadata_and_not_that_of_its_references(read):
    [document] = read(
        "a.xml",
        """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal>
        <JournalIssue><PubDate><Year>2020</Year><Month>Feb</Month></PubDate></JournalIssue>
        <Title>Salts</Title></Journal><ArticleTitle>Urea</ArticleTitle><PublicationTypeList>
        <PublicationType>Case Reports</PublicationType></PublicationTypeList></Article>
        <MeshHeadingList><MeshHeading><DescriptorName UI="D014508">Urea</DescriptorName>
        <QualifierName MajorTopicYN="Y">adverse effects</QualifierName></MeshHeading>
        </MeshHeadingList></MedlineCitation>
        <PubmedData><ArticleIdList><ArticleId IdType="doi">10.1/own</ArticleId>
        </ArticleIdList><ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1/cited
        </ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>
        </PubmedArticleSet>""",
    )
    assert {key: value for key, value in document.meta.items() if key != "source"} == {
        "pmid": "7",
        "doi": "10.1/own",
        "date": "2020-02",
        "journal": "Salts",
        "publication_types": ["Case Reports"],
        "mesh_headings": [
            {"id": "MESH:D014508", "name": "Urea", "qualifiers": ["adverse effects"], "major": True}
        ],
        "has_abstract": False,
    }


def test_a_book_chapter_is_a_citation_too(read):
    chapter = """<PubmedBookArticle><BookDocument><PMID>8</PMID>
    <Book><BookTitle>Drugs</BookTitle></Book>
    <Abstract><AbstractText>Urea.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"""
    assert read("a.xml", article_set(chapter))[0].text == "Drugs\nUrea."


@pytest.mark.parametrize("bad", [article(2, "A & B"), article(2, "<i>A"), article(2)[:-17] + "\n"])
def test_a_malformed_record_is_reported_and_the_next_is_read(read_past_faults, bad):
    ids, [error] = read_past_faults("a.xml", article_set(article(1), bad, article(3)))
    assert ids == ["1", "3"] and "not well-formed" in error
    assert "a.xml, line 3" in error or "a.xml, line 4" in error


@pytest.mark.parametrize("lost", [19, 40])
def test_a_file_that_is_cut_short_says_so(read_past_faults, lost):
    ids, errors = read_past_faults("a.xml", article_set(article(1), article(2))[:-lost])
    assert ids[0] == "1" and "cut short" in errors[-1]


def test_a_search_without_results_is_no_fault(read):
    assert read("a.xml", article_set()) == read("b.xml", "<PubmedArticleSet/>") == []


@pytest.mark.parametrize("block_size", [5, 61, 200])
def test_records_are_found_wherever_the_blocks_end(read, block_size, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_SIZE", block_size)
    quoted = article(2, "<![CDATA[</PubmedArticle> & co]]><!-- <PubmedArticle> -->")
    content = article_set(article(1), f"<!-- {article(9)} -->", quoted, article(3))
    documents = read("a.xml", content, format="pubmed")
    assert [d.text for d in documents] == ["Urea", "</PubmedArticle> & co", "Urea"]


def test_outside_entities_and_dtds_are_never_loaded(saved, read_past_faults, read):
    private = saved("private.txt", "zinc").as_uri()
    dtd = saved("own.dtd", '<!ENTITY drug "zinc">').as_uri()
    for doctype in (
        f'[<!ENTITY drug SYSTEM "{private}">]',
        f'SYSTEM "{dtd}"',
        f'[<!ENTITY % d SYSTEM "{dtd}"> %d;]',
    ):
        content = article_set(
            article(1, "&drug;"), prologue=f"<!DOCTYPE PubmedArticleSet {doctype}>"
        )
        ids, [error] = read_past_faults("a.xml", content)
        assert ids == [] and "never loaded" in error
    own = '<!DOCTYPE PubmedArticleSet [\n<!ENTITY drug "zinc">\n]>'
    assert read("a.xml", article_set(article(1, "&drug;"), prologue=own))[0].text == "zinc"


def test_entities_that_multiply_are_refused(read):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    prologue = f'<!DOCTYPE PubmedArticleSet [<!ENTITY e0 "urea">{levels}]>'
    with pytest.raises(InputError, match="too large"):
        read("a.xml", article_set(article(1, "&e10;"), prologue=prologue))


def test_jats_gives_body_captions_and_cells_but_no_references(read):
    [document] = read(
        "a.nxml",
        """<article><front><article-meta><article-id pub-id-type="pmc">12</article-id>
        <title-group><article-title>On urea</article-title></title-group>
        <abstract><p>In short.</p></abstract></article-meta></front>
        <body><sec><title>Methods</title><p>We gave zinc<sup><xref ref-type="bibr">12</xref></sup>
        <fig><caption><title>Iron.</title></caption></fig> daily.</p>
        <table-wrap><table><tr><td>NaCl</td><td>KCl</td></tr></table></table-wrap></sec></body>
        <back><ref-list><ref>Cited lead.</ref></ref-list></back>
        <floats-group><fig><caption><p>Copper.</p></caption></fig></floats-group></article>""",
    )
    assert document.id == "PMC12"
    assert parts(document) == [
        ("title", "On urea"),
        ("abstract", "In short."),
        ("heading", "Methods"),
        ("body", "We gave zinc 12"),
        ("caption", "Iron."),
        ("body", "daily."),
        ("table", "NaCl"),
        ("table", "KCl"),
        ("caption", "Copper."),
    ]


def test_a_uspto_bulk_file_gives_each_patent_with_its_claims(read):
    patent = """<?xml version="1.0"?>\n<!DOCTYPE us-patent-KIND SYSTEM "absent.dtd" [ ]>
    <us-patent-KIND><us-bibliographic-data-KIND><publication-reference><document-id>
    <country>US</country><doc-number>1</doc-number><kind>B2</kind><date>20200107</date>
    </document-id></publication-reference><invention-title>Dye</invention-title>
    </us-bibliographic-data-KIND><description><p>Add H<sub>2</sub>O.</p></description>
    <claims><claim>
    <claim-text>1. A dye of<claim-text>urea.</claim-text></claim-text></claim></claims>
    </us-patent-KIND>\n"""
    other = '<?xml version="1.0"?>\n<sequence-cwu><p>ACGT</p></sequence-cwu>\n'
    documents = read(
        "ipg.xml", other.join(patent.replace("KIND", k) for k in ("grant", "application"))
    )
    expected = [("title", "Dye"), ("body", "Add H2O."), ("claim", "1. A dye of urea.")]
    assert [parts(document) for document in documents] == [expected, expected]
    assert (documents[0].id, documents[0].meta["date"]) == ("US1B2", "2020-01-07")


def test_html_gives_what_a_reader_sees(read):
    [document] = read(
        "PAGE.HTM",
        """<meta charset="shift_jis"><title>Salts</title><meta name="citation_doi" content="10.1/x">
        <style>p {}</style><nav>Home</nav><script>lead()</script><h1>Salts</h1>
        <p>H<sub>2</sub>O &amp;<br>zinc<sup><a href="#r">3</a></sup>
        <p><ruby>発疹<rt>ほっしん</rt></ruby>が
        出た<table><tr><td>NaCl<td>KCl</table></body></html>Late urea""",
    )
    assert parts(document) == [
        ("title", "Salts"),
        ("body", "H2O & zinc 3"),
        ("body", "発疹が出た"),
        ("table", "NaCl"),
        ("table", "KCl"),
        ("body", "Late urea"),
    ]
    assert document.meta["doi"] == "10.1/x"
    assert read("empty.html", "")[0].text == ""


def test_medline_text_is_unwrapped(read):
    first, second = read(
        "pubmed-set.txt",
        "\nPMID- 1\nDP  - 2018 Apr 3\nTI  - On sodium \n      valproate.\nLID - S1 [pii]\n"
        "LID - 10.1/x [doi]\nAB  - It rose.\nMH  - Urea/*adverse effects\nPT  - Review\n"
        "\nPMID- 2\nTI  - B",
    )
    assert parts(first) == [("title", "On sodium valproate."), ("abstract", "It rose.")]
    assert (first.meta["doi"], first.meta["date"]) == ("10.1/x", "2018-04-03")
    assert first.meta["mesh_headings"] == [
        {"name": "Urea", "qualifiers": ["adverse effects"], "major": True}
    ]
    assert (second.id, second.meta["has_abstract"]) == ("2", False)


def test_ris_keeps_repeated_abstracts_and_a_last_record_without_its_end(read):
    first, second = read(
        "export.txt",
        "Provider: Library\n\n1.\nTY  - JOUR\nT1  - Urea\nAB  - One\nline.\nAB  - Two.\n"
        "DO  - https://doi.org/10.1/x\nER  -\n\n2.\nTY  - JOUR\nTI  - Zinc\nN2  - Three.",
    )
    assert (first.id, first.text) == ("10.1/x", "Urea\nOne line.\nTwo.")
    assert (second.id, second.text) == ("2", "Zinc\nThree.")


def test_a_citation_that_lacks_its_first_line_is_not_merged_into_the_one_before(read_past_faults):
    ris = "TY  - JOUR\nTI  - A\nER  - \nTI  - B\nER  - \nTY  - JOUR\nTI  - C\nER  - \n"
    medline = "PMID- 1\nTI  - A\n\nOWN - NLM\nTI  - B\n\nPMID- 3\nTI  - C\n"
    for name, content in (("a.ris", ris), ("a.nbib", medline)):
        ids, [error] = read_past_faults(name, content)
        assert ids == ["1", "3"] and "lacks its" in error


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2014//", "2014"),
        ("2014/4/09/", "2014-04-09"),
        ("1998 Dec-1999 Jan", "1998-12"),
        ("2000 Spring", "2000"),
        ("2000-2001", "2000"),
        ("n.d.", ""),
    ],
)
def test_dates_keep_what_is_stated(written, date):
    assert iso_date(written) == date
