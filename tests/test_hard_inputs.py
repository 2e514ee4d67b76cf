"""Inputs that break other tools, from the user's file or string through the shipped models."""

import json
import shutil
import textwrap
import unicodedata
from pathlib import Path

import bioc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chemextract
from chemextract import store
from chemextract.cli.main import main
from chemextract.text.sentences import sentence_spans

EXAMPLES = Path(__file__).parents[1] / "examples"
WRAPPED = "We gave sodium\nvalproate daily."


@pytest.fixture(scope="module")
def extractor():
    return chemextract.load()


@pytest.fixture(scope="module")
def extract(extractor):
    def checked(text):
        result = extractor(text)
        assert result.text == text
        assert all(text[m.start : m.end] == m.text for m in result.mentions)
        return result

    return checked


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `extract` on a file with this content, and returns the records that it prints."""
    monkeypatch.chdir(tmp_path)

    def run(name, content, *flags):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        assert main(["extract", name, *flags]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def spans(document):
    return [(mention.start, mention.end) for mention in document.mentions]


def found(document):
    return [(m.start, m.end, m.type, m.ids) for m in document.mentions]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Rats\u200b got\u200c\ufe0f cisplatin.", [(12, 21)]),
        ("㈱製の5㎎錠、ﾊﾞﾝｺﾏｲｼﾝで発疹。", [(7, 15), (16, 18)]),
        (WRAPPED, [(8, 24)]),
        ("Plots got 2,4-D. Rats got vitamin A. Both recovered.", [(10, 15), (26, 35)]),
        ("Copper(II) sulfate (and zinc) was added.", [(0, 18), (24, 28)]),
    ],
    ids=["invisibles", "half-width kana", "line break", "capital before a stop", "brackets"],
)
def test_offsets_are_those_of_the_untouched_text(extract, text, expected):
    assert spans(extract(text)) == expected


@settings(max_examples=25)
@given(st.lists(st.text() | st.sampled_from(["cisplatin ", " rash. ", "ヘパリンで発疹", "\r\n"])))
def test_any_text_goes_through_every_step(extract, pieces):
    result = extract("".join(pieces))
    assert all(max(r.drug, r.effect) < len(result.mentions) for r in result.relations)


def test_decomposed_voicing_marks_read_as_composed_ones(extract):
    text = "バルプロ酸を投与後に発疹が出現した。"
    composed, decomposed = extract(text), extract(unicodedata.normalize("NFD", text))
    names = [unicodedata.normalize("NFC", mention.text) for mention in decomposed.mentions]
    assert names == [mention.text for mention in composed.mentions] == ["バルプロ酸", "発疹"]
    assert [m.score for m in decomposed.mentions] == [m.score for m in composed.mentions]


def test_hard_wrapped_text_scores_as_unwrapped_text_does(extract):
    text = (EXAMPLES / "case_report.txt").read_text(encoding="utf-8").strip()
    wrap = textwrap.TextWrapper(30, break_on_hyphens=False).fill
    plain, wrapped = extract(text), extract("\n\n".join(map(wrap, text.split("\n\n"))))
    assert found(wrapped) == found(plain) and wrapped.relations == plain.relations != ()
    assert [m.score for m in wrapped.mentions] == [m.score for m in plain.mentions]


def test_typographic_hyphens_give_the_spans_and_ids_of_ascii_ones(extract):
    typeset = extract("We used 5\u2011fluorouracil and 2,4\u2013dinitrophenol.")
    assert found(typeset) == found(extract("We used 5-fluorouracil and 2,4-dinitrophenol."))
    assert [mention.ids for mention in typeset.mentions] == [("MESH:D005472",), ("MESH:D019297",)]


def test_abbreviations_end_no_sentence(extract):
    result = extract("Morphine (5 mg/kg i.p. Sigma) caused sedation vs. saline (Fig. 2).")
    assert len(sentence_spans(result)) == 1 and result.mentions[0].text == "Morphine"


def test_a_citation_is_no_abbreviation(extract):
    result = extract("Valproic acid (VPA) raised ammonia (Sato et al., 2001) in group (ii).")
    assert [(pair.short, pair.long) for pair in result.abbreviations] == [("VPA", "Valproic acid")]
    assert [mention.text for mention in result.mentions] == ["Valproic acid", "VPA", "ammonia"]


def test_a_long_sentence_keeps_every_mention(extract):
    result = extract(", ".join(["methanol"] * 400) + ".")
    assert [mention.text for mention in result.mentions] == ["methanol"] * 400


@pytest.mark.parametrize(
    "filler, repeats, ending, drug",
    [
        ("The rats rested. ", 20_000, "Then cisplatin was given.", "cisplatin"),
        ("経過は良好。", 5_000, "ヘパリンを投与。", "ヘパリン"),
    ],
    ids=["en", "ja"],
)
def test_the_end_of_a_long_document_is_read(extract, filler, repeats, ending, drug):
    assert extract(filler * repeats + ending).mentions[-1].text == drug


def test_empty_texts_get_results_too(extractor):
    assert list(map(spans, extractor.pipe(["", "Give urea.", " \n"]))) == [[], [(5, 9)], []]


@pytest.mark.parametrize("text", ["Lead was high.", "Give urea."])
def test_a_result_does_not_depend_on_its_batch(text):
    alone = chemextract.load(steps="mentions")(text)
    company = ["and zinc " * 300, text, "x" * 200]
    _, batched, _ = chemextract.load(steps="mentions").pipe(company)
    assert spans(batched) == spans(alone)
    expected = [mention.score for mention in alone.mentions]
    assert [mention.score for mention in batched.mentions] == pytest.approx(expected, abs=1e-4)


def test_treatment_and_denial_are_not_harm(extract):
    result = extract("Metformin controlled her diabetes. No rash occurred.")
    assert result.mentions[0].text == "Metformin" and not result.relations


def test_a_structured_abstract_with_markup_is_read_whole(command):
    [record] = command(
        "a.xml",
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>"
        "<ArticleTitle>Trial.</ArticleTitle><Abstract>"
        '<AbstractText Label="AIM">Vitamin D<sub>3</sub> and H<sub>2</sub>O<sub>2</sub> act.'
        '</AbstractText><AbstractText/><AbstractText Label="">Urea rose.</AbstractText>'
        "</Abstract></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>",
    )
    assert record["text"].splitlines() == ["Trial.", "Vitamin D3 and H2O2 act.", "Urea rose."]
    assert [mention["text"] for mention in record["mentions"]] == ["Vitamin D3", "H2O2", "Urea"]


def test_pubtator_rows_with_more_columns_are_read(command):
    [record] = command(
        "a.pubtator",
        "1|t|Renal and hepatic failure.\n1|a|Foo did it.\n"
        "1\t0\t25\tRenal and hepatic failure\tDisease\tD051437|D017093\tRenal|hepatic\n"
        "1\t27\t30\tFoo\tChemical\t-1",
        "--steps=relations",
    )
    assert [m["ids"] for m in record["mentions"]] == [["MESH:D051437", "MESH:D017093"], []]


@pytest.mark.parametrize("offset, length", [(5, 10), (6, 11)], ids=["characters", "bytes"])
def test_bioc_offsets_load_in_either_unit(command, offset, length):
    [record] = command(
        "a.xml",
        "<collection><document><id>1</id><passage><offset>0</offset><text>5 µM β-carotene</text>"
        '<annotation id="1"><infon key="type">Chemical</infon>'
        f'<location offset="{offset}" length="{length}"/><text>β-carotene</text></annotation>'
        "</passage></document></collection>",
        "--steps=links",
    )
    [mention] = record["mentions"]
    assert (mention["start"], mention["end"], mention["ids"]) == (5, 15, ["MESH:D019207"])


def test_bioc_offsets_are_written_over_the_whole_document(command):
    content = "1|t|Drug trial.\n1|a|Aspirin helped.\n"
    command("a.pubtator", content, "--output=out.xml", "--steps=mentions")
    [document] = bioc.loads(Path("out.xml").read_text(encoding="utf-8")).documents
    [annotation] = document.passages[1].annotations
    assert (annotation.text, annotation.locations[0].offset) == ("Aspirin", 12)


def test_a_discontinuous_brat_span_keeps_its_relation(command):
    Path("a.ann").write_text(
        "T1\tChemical 0 6;21 29\tsodium chloride\nT2\tDisease 37 42\tedema\n"
        "R1\tAdverseEffect Arg1:T1 Arg2:T2\n"
    )
    [record] = command("a.txt", "sodium and potassium chloride caused edema", "--steps=links")
    assert record["mentions"][0]["fragments"] == [[0, 6], [21, 29]]
    assert [(pair["drug"], pair["effect"]) for pair in record["relations"]] == [(0, 1)]


@pytest.mark.parametrize("format", ["brat", "pubtator", "conll"])
def test_a_line_break_in_a_mention_corrupts_no_output(command, format):
    command("a.txt", WRAPPED, f"--to={format}", "--output=out", "--steps=mentions")
    assert list(map(spans, chemextract.read("out"))) == [[(8, 24)]]


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"], ids=["plain", "byte-order mark"])
def test_crlf_counts_as_two_characters(command, mark):
    [record] = command("a.txt", mark + b"Dose one.\r\nGive aspirin.", "--steps=mentions")
    assert [(mention["start"], mention["end"]) for mention in record["mentions"]] == [(16, 23)]


def test_the_report_shows_markup_literally(command):
    command("a.txt", "Na<b> & urea at p<0.05 <script>alert(1)</script>", "--output=out.html")
    page = Path("out.html").read_text(encoding="utf-8")
    assert "alert(1)" in page and "<script>alert" not in page and "<b> &" not in page


def test_a_truncated_model_gives_one_line_with_the_file_and_the_remedy(tmp_path, capsys):
    model = shutil.copytree(store.SHIPPED / "en", tmp_path / "model")
    weights = max((model / "tagger").iterdir(), key=lambda path: path.stat().st_size)
    weights.write_bytes(weights.read_bytes()[: weights.stat().st_size // 2])
    assert main(["extract", str(EXAMPLES / "synthesis.txt"), f"--model={model}"]) == 2
    message = capsys.readouterr().err
    assert message.count("\n") == 1 and str(weights) in message and "reinstall" in message
