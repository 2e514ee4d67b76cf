import csv
import json

import pytest

from chemextract import formats
from chemextract.cli.main import main
from chemextract.document import Document, Mention, Relation

TEXT = "Cisplatin and rituximab caused deafness."
CISPLATIN = Mention(0, 9, "Cisplatin", "Chemical", ids=("MESH:D002945",))
RITUXIMAB = Mention(14, 23, "rituximab", "Chemical")
DEAFNESS = Mention(31, 39, "deafness", "Disease", ids=("MESH:D003638",))
AS_DRUG = Mention(14, 23, "rituximab", "Drug")
HARM = (Relation("AdverseEffect", 0, 2),)


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        "gold": Document(TEXT, "1", (CISPLATIN, RITUXIMAB, DEAFNESS), HARM),
        "good": Document(TEXT, "1", (CISPLATIN, AS_DRUG, DEAFNESS), HARM),
        "poor": Document(TEXT, "1", (Mention(0, 13, TEXT[:13], "Chemical"),)),
        "train": Document("cisplatin", "2", (Mention(0, 9, "cisplatin", "Chemical"),)),
        "bare": Document(TEXT, "1"),
    }
    for name, document in files.items():
        formats.write([document], tmp_path / f"{name}.jsonl")

    def run(*args):
        return main(["evaluate", "--gold=gold.jsonl", *args]), *capsys.readouterr()

    return run


def figures(evaluate, *args):
    status, out, err = evaluate("--output=-", *args)
    assert status == 0, err
    return json.loads(out)


def test_a_type_that_the_gold_lacks_is_no_error_and_the_report_says_so(evaluate):
    status, out, _ = evaluate("--predicted=good.jsonl")
    assert status == 0
    assert ["Mentions", "100.00", "66.67", "80.00", "2", "2", "3"] in map(
        str.split, out.splitlines()
    )
    assert "1 predicted Drug mentions" in out
    assert "--merge=Drug:Chemical" in out


def test_merged_types_links_relations_and_unseen_names_are_scored(evaluate):
    results = figures(
        evaluate, "--predicted=good.jsonl", "--merge=Drug:Chemical", "--train=train.jsonl"
    )
    assert results["f1"] == results["relations"]["AdverseEffect"]["f1"] == 1
    assert results["links"]["Chemical"] == {"accuracy": 1, "correct": 1, "mentions": 1}
    assert results["unseen_names"]["gold"] == 2


def test_a_public_corpus_brings_its_conventions(evaluate, tmp_path):
    (tmp_path / "bc5cdr").mkdir()
    gold = (tmp_path / "gold.jsonl").read_text("utf-8").replace("D002945", "C000001")
    (tmp_path / "bc5cdr" / "test.jsonl").write_text(gold, "utf-8")
    (tmp_path / "bc5cdr" / "retired_ids.tsv").write_text("C000001\tD002945\n", "utf-8")
    results = figures(evaluate, "--gold=bc5cdr/test.jsonl", "--predicted=good.jsonl")
    assert results["f1"] == results["links"]["Chemical"]["accuracy"] == 1


def test_ids_of_another_vocabulary_give_no_accuracy(evaluate, tmp_path):
    gold = (tmp_path / "gold.jsonl").read_text("utf-8").replace("MESH:D003638", "UMLS:C0011053")
    (tmp_path / "gold.jsonl").write_text(gold, "utf-8")
    assert "Linking of Disease is not scored" in evaluate("--predicted=good.jsonl")[1]


def test_the_errors_are_listed_and_a_floor_can_fail(evaluate, tmp_path):
    assert evaluate("--predicted=poor.jsonl", "--errors=errors.csv", "--min_f1=0.1")[0] == 1
    with (tmp_path / "errors.csv").open(encoding="utf-8-sig", newline="") as lines:
        rows = [(row["error"], row["gold"], row["predicted"]) for row in csv.DictReader(lines)]
    assert rows == [
        ("boundary", "Cisplatin", "Cisplatin and"),
        ("missed", "rituximab", ""),
        ("missed", "deafness", ""),
    ]


def test_two_systems_are_compared(evaluate):
    args = ("--predicted=good.jsonl", "--against=poor.jsonl", "--samples=100")
    assert figures(evaluate, *args)["comparison"]["difference"] == pytest.approx(0.8)
    assert "+80.00 points" in evaluate(*args)[1]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--predicted=absent.jsonl"], "absent.jsonl"),
        (["--predicted=train.jsonl"], "no document has the text"),
        (["--predicted=good.jsonl", "--gold=bare.jsonl"], "no labelled mentions"),
        (["--predicted=good.jsonl", "--model=en"], "leave out --model"),
        (["--predicted=good.jsonl", "--types=Gene"], "the gold has no 'Gene'"),
        (["--predicted=good.jsonl", "--merge=Drug"], "pairs of types"),
        (["--predicted=good.jsonl", "--steps=link"], "no step"),
        (["--predicted=good.jsonl", "--output=gold.jsonl"], "also an input"),
    ],
)
def test_wrong_usage_is_one_line(evaluate, args, message):
    status, out, err = evaluate(*args)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
