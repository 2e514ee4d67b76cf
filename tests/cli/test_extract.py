"""The command's handling of files. Most tests take no step, so that no model has to load."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from chemextract.cli.main import main

COMMAND = [sys.executable, "-m", "chemextract", "extract"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("Cisplatin was given. Deafness followed.")
    Path("notes/b.txt").write_text("Give urea.")


def convert(*args):
    return main(["extract", "--steps=", *args])


def ids(lines):
    return [json.loads(line)["id"] for line in lines.splitlines()]


def test_all_steps_run_by_default_and_a_pipe_gets_json_lines(capsys):
    Path("c.txt").write_text("The patient developed cisplatin-induced deafness.")
    assert main(["extract", "c.txt"]) == 0
    shown = capsys.readouterr()
    result = json.loads(shown.out)
    assert [(m["text"], m["type"], m["ids"]) for m in result["mentions"]] == [
        ("cisplatin", "Chemical", ["MESH:D002945"]),
        ("deafness", "Disease", ["MESH:D003638"]),
    ]
    assert [(pair["drug"], pair["effect"]) for pair in result["relations"]] == [(0, 1)]
    assert result["model"]["name"] == "en"


def test_a_bad_file_is_reported_and_the_rest_is_done(capsys):
    assert convert("notes/b.txt", "typo.txt", "notes/a.txt") == 1
    shown = capsys.readouterr()
    assert ids(shown.out) == ["b", "a"]
    assert shown.err.count("\n") == 1 and "typo.txt" in shown.err


def test_a_pattern_that_the_shell_left_alone_is_expanded(capsys):
    assert convert("notes/*.txt") == 0
    assert ids(capsys.readouterr().out) == ["a", "b"]


@pytest.mark.parametrize(
    "args, start",
    [
        (["--output=out.pubtator"], "a|t|"),
        (["--output=out", "--to=pubtator"], "a|t|"),
        (["--output=out.HTML"], "<!doctype html"),
    ],
)
def test_the_output_takes_its_format_from_the_extension_or_the_flag(args, start):
    assert convert("notes/a.txt", *args) == 0
    assert next(Path().glob("out*")).read_text(encoding="utf-8").lower().startswith(start)


@pytest.mark.parametrize(
    "args",
    [
        ["notes/a.txt", "--output=notes/../notes/a.txt", "--to=jsonl"],
        ["notes", "--output=notes/b.txt", "--to=jsonl"],
        ["notes", "--output=link.jsonl"],
        ["notes", "--output=notes"],
        ["notes/a.txt", "--output=notes", "--to=brat"],
        ["notes", "--lexicon=names.csv", "--output=names.csv"],
    ],
)
def test_an_input_is_never_overwritten(args, capsys):
    os.link("notes/a.txt", "link.jsonl")
    Path("names.csv").write_text("name\nurea\n")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert convert(*args) == 2
    assert "input" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_mistyped_input_leaves_the_earlier_output_alone():
    Path("out.jsonl").write_text("earlier")
    assert convert("typo.txt", "--output=out.jsonl") == 1
    assert Path("out.jsonl").read_text() == "earlier"


def test_output_redirected_into_the_input_folder_is_not_read():
    with open("notes/z.jsonl", "wb") as output:
        subprocess.run([*COMMAND, "notes", "--steps="], stdout=output, check=True)
    assert ids(Path("notes/z.jsonl").read_text()) == ["a", "b"]


def many_records(prelude):
    Path("many.jsonl").write_text((json.dumps({"text": "urea " * 200}) + "\n") * 3000)
    program = f"{prelude}\nfrom chemextract.cli.main import main; raise SystemExit(main())"
    return [sys.executable, "-c", program, "extract", "many.jsonl", "--steps=", "--workers=2"]


@posix_only
@pytest.mark.parametrize(
    "stop, status, message",
    [
        (lambda run: run.stdout.close(), 141, b""),
        (lambda run: os.killpg(run.pid, signal.SIGINT), 130, b"chemextract: interrupted.\n"),
    ],
    ids=["closed pipe", "Ctrl-C"],
)
def test_a_stopped_run_ends_without_a_traceback(stop, status, message):
    with subprocess.Popen(
        # A shell's background jobs ignore Ctrl-C, and so would this child of one.
        many_records("import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as run:
        run.stdout.read(1_500_000)
        stop(run)
        if not run.stdout.closed:
            run.stdout.read()
        assert run.stderr.read().endswith(message) and run.wait() == status


@posix_only
def test_a_full_disk_gives_one_line_and_keeps_the_earlier_output():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))"
    Path("out.jsonl").write_text("earlier")
    run = subprocess.run(
        [*many_records(limit), "--output=out.jsonl"],
        capture_output=True,
        text=True,
    )
    assert run.returncode == 2
    assert run.stderr.count("\n") == 1 and "out.jsonl" in run.stderr
    assert Path("out.jsonl").read_text() == "earlier" and not list(Path().glob(".*"))
