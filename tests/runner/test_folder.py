import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from chemextract.cli.main import main


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "a.jsonl", "ward/a.txt"):
        Path("notes", name).parent.mkdir(exist_ok=True)
        Path("notes", name).write_text(json.dumps({"text": name}) if "json" in name else name)


def convert(*args, output="out"):
    return main(["extract", "--steps=", f"--output={output}/", *args])


def contents(folder="out"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def texts(folder="out"):
    return {
        name: [json.loads(line)["text"] for line in data.splitlines()]
        for name, data in contents(folder).items()
        if not Path(name).name.startswith(".")
    }


def inodes():
    return {path.name: path.stat().st_ino for path in Path("out").glob("[!.]*.jsonl")}


def test_each_input_gets_an_output_of_its_own():
    assert convert("notes") == 0
    assert texts() == {
        "a.txt.jsonl": ["a.txt"],
        "a.jsonl.jsonl": ["a.jsonl"],
        "ward/a.txt.jsonl": ["ward/a.txt"],
    }


def test_a_second_run_does_only_what_is_new_or_changed(capsys):
    convert("notes")
    before = inodes()
    time.sleep(0.02)
    Path("notes/new.txt").write_text("new")
    Path("notes/a.txt").write_text("changed")
    os.utime("notes/a.txt", (0, 0) if os.name == "posix" else None)
    assert convert("notes") == 0
    assert "2 of 4 files are already done" in capsys.readouterr().err
    assert inodes()["a.jsonl.jsonl"] == before["a.jsonl.jsonl"]
    assert (texts()["a.txt.jsonl"], texts()["new.txt.jsonl"]) == (["changed"], ["new"])


def test_a_change_to_brat_annotations_has_their_text_done_again():
    convert("notes")
    time.sleep(0.02)
    Path("notes/a.ann").write_text("T1\tDrug 0 1\ta\n")
    assert convert("notes") == 0
    assert json.loads(contents()["a.txt.jsonl"])["mentions"][0]["type"] == "Drug"


def test_an_output_folder_inside_the_input_is_not_read_back():
    for _ in range(2):
        assert convert("notes", output="notes/out") == 0
    assert len(texts("notes/out")) == 3


def test_a_file_with_a_bad_record_keeps_its_good_ones_and_is_never_counted_as_done(capsys):
    Path("notes/a.jsonl").write_text('{"text": "good"}\n{"text": \n')
    for _ in range(2):
        assert convert("notes", "typo.txt") == 1
        assert "a.jsonl, line 2" in capsys.readouterr().err
    assert texts()["a.jsonl.jsonl"] == ["good"] and "typo.txt.jsonl" not in texts()
    Path("notes/a.jsonl").write_text('{"text": "mended"}\n')
    assert convert("notes") == 0
    assert texts()["a.jsonl.jsonl"] == ["mended"] and ".a.jsonl.jsonl.errors" not in contents()


@pytest.mark.parametrize(
    "flag, named",
    [
        ("--steps=links", "steps"),
        ("--mention_threshold=0.9", "mention_threshold"),
        ("--to=pubtator", "output format"),
        ("--encoding=cp932", "encoding"),
        ("--model=en", "models"),
        ("--lexicon=names.csv", "lexicons"),
    ],
)
def test_results_of_other_settings_are_not_mixed_in(flag, named, capsys):
    Path("names.csv").write_text("name\nurea\n")
    convert("notes")
    before = contents()
    assert convert("notes", flag) == 2
    assert named in capsys.readouterr().err and contents() == before


def test_standard_input_has_no_name_for_its_output(capsys):
    assert convert("-") == 2
    assert "out.jsonl" in capsys.readouterr().err and not Path("out").exists()


def test_a_namesake_from_another_folder_is_neither_skipped_nor_written_over(capsys):
    convert("notes/a.txt")
    assert convert("notes/ward/a.txt") == 2
    assert "would replace" in capsys.readouterr().err
    assert texts() == {"a.txt.jsonl": ["a.txt"]}


def test_a_file_that_the_folder_already_held_is_not_taken_for_a_result():
    Path("out").mkdir()
    Path("out/a.txt.jsonl").write_text("mine")
    assert convert("notes") == 2
    assert contents() == {"a.txt.jsonl": b"mine"}


def test_kills_at_random_moments_leave_the_bytes_of_an_unbroken_run():
    chance = random.Random(0)
    for number in range(300):
        records = [{"text": f"{number} urea " * 500}] * chance.choice([0, 1, 1, 3, 30])
        Path(f"notes/{number}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    convert("notes", "--workers=1", output="whole")
    command = [sys.executable, "-m", "chemextract", "extract", "notes", "--steps=", "--workers=2"]
    kills = 0
    for goal in sorted(chance.sample(range(1, 150), 5)):
        with subprocess.Popen([*command, "--output=out/"], stderr=subprocess.PIPE) as run:
            while run.poll() is None and len(list(Path().glob("out/*.jsonl"))) < goal:
                time.sleep(0.01)
            run.kill()
            run.communicate()
            kills += run.returncode != 0
    assert kills and convert("notes", "--workers=2") == 0
    assert contents() == contents("whole")
