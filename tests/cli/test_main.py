import subprocess
import sys

import pytest

from chemextract.cli.main import COMMANDS, main


def test_help_lists_every_command(capsys):
    assert main(["--help"]) == 0
    shown = capsys.readouterr().out
    assert all(name in shown for name in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_explains_its_own_flags(command, capsys):
    assert main([command, "--help"]) == 0
    shown = capsys.readouterr().out
    assert f"chemextract {command}" in shown
    assert "\n  --" in shown and "logtostderr" not in shown


@pytest.mark.parametrize(
    "args, remedy",
    [
        (["extrct", "a.txt"], "did you mean extract?"),
        (["extract", "a.txt", "--ouput=b.csv"], "did you mean --output?"),
        (["extract", "a.txt", "--workers=0"], "--workers=0"),
        (["extract", "a.txt", "--workers"], "--workers"),
        (["extract", "a.txt", "--mention_threshold=high"], "--mention_threshold=high"),
        (["extract", "a.txt", "--relation-threshold=50"], "from 0 to 1"),
        (["extract", "a.txt", "--mention_threshold=nan"], "from 0 to 1"),
        (["extract", "a.txt", "--steps=mention"], "mentions, links, relations"),
        (["extract", "a.txt", "--to=docx"], "html"),
        (["extract", "a.txt", "--from=docx"], "pubtator"),
        (["extract", "a.txt", "--model=nowhere"], "no model here"),
        (["extract", "a.txt", "--lexicon=nowhere.csv"], "nowhere.csv"),
        (["extract"], "name a file"),
    ],
)
def test_wrong_usage_gives_one_line_and_status_2(args, remedy, capsys):
    assert main(args) == 2
    shown = capsys.readouterr()
    assert shown.out == ""
    assert shown.err.count("\n") == 1 and remedy in shown.err


def test_importing_the_package_and_the_extract_command_loads_nothing_heavy():
    program = "import sys, chemextract, chemextract.cli.extract; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"jax", "flax", "orbax", "spacy", "scipy", "ml_collections"}.intersection(loaded)
