import json

import pytest
from tokenizers import Tokenizer

from chemextract.cli.main import main


@pytest.fixture
def segment(tmp_path, capsys):
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text(json.dumps({"text": "urea urea urea ureas, β-ureas"}), "utf-8")

    def run(row, *args, workdir="run"):
        flags = [f"--config=configs/subwords.py:{row}", f"--config.train={corpus}"]
        status = main(["segment", *flags, f"--workdir={tmp_path / workdir}", *args])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("row", ["symbol", "bpe-8k"])
def test_the_cut_shown_is_that_of_the_file_written(segment, tmp_path, row):
    assert segment(row, "β-ureas, urea")[:2] == (0, "β - ureas , urea\n")
    tokenizer = Tokenizer.from_file(str(tmp_path / "run" / "tokenizer.json"))
    assert tokenizer.encode("β-ureas, urea").tokens == ["β", "-", "ureas", ",", "urea"]
    again = segment("word", f"--config.subwords.path={tmp_path / 'run'}", "β-urea", workdir="2")
    assert again[:2] == (0, "β - urea\n")


@pytest.mark.parametrize(
    "content", [b"urea\n", b"\xef\xbb\xbfUrea \r\n\r\n", "urea".encode("utf-16")]
)
def test_a_users_dictionary_freezes_its_names(segment, tmp_path, content):
    (tmp_path / "names.txt").write_bytes(content)
    lexicon = f"--config.subwords.lexicon={tmp_path / 'names.txt'}"
    status, out, err = segment("bpe-dict-8k", lexicon, "ureas")
    assert (status, out) == (0, "urea s\n")
    assert "not 8,000" in err


def test_a_fault_is_one_line_and_leaves_the_workdir_free(segment):
    status, _, err = segment("bpe-dict-8k", "--config.subwords.lexicon=absent.txt")
    assert (status, err.count("\n")) == (2, 1)
    assert "absent.txt" in err
    assert segment("bpe-8k")[0] == 0
    assert segment("bpe-16k")[0] == 2


def test_an_unknown_row_lists_the_known(segment):
    status, _, err = segment("bpe")
    assert status == 2
    assert "bpe-dict-32k" in err
