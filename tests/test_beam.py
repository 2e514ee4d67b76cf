import json
from pathlib import Path

import pytest

import chemextract
from chemextract.cli.main import main
from chemextract.runner.inputs import Reading

beam = pytest.importorskip("apache_beam")
from apache_beam.io.localfilesystem import LocalFileSystem  # noqa: E402
from apache_beam.testing.util import assert_that, equal_to  # noqa: E402

from chemextract.beam import Extract, job_options, run_job  # noqa: E402

EXAMPLES = Path(__file__).parents[1] / "examples"


class BucketFileSystem(LocalFileSystem):
    """Local files behind a scheme, which only Beam can open."""

    @classmethod
    def scheme(cls):
        return "bucket"

    def open(self, path, *args, **kwargs):
        return super().open(path.removeprefix("bucket://"), *args, **kwargs)

    def match(self, patterns, limits=None):
        matches = super().match([pattern.removeprefix("bucket://") for pattern in patterns])
        for file in matches[0].metadata_list:
            file.path = f"bucket://{file.path}"
        return matches


def lines(folder, name):
    return sorted(line for path in folder.glob(name) for line in path.read_bytes().splitlines())


def test_the_job_gives_what_extract_gives_and_sets_failures_aside(tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"text": "Give urea."}\n{"text": 5}\n')
    inputs = [str(EXAMPLES / "abstracts.jsonl"), str(tmp_path / "bad.jsonl")]
    assert main(["extract", *inputs, f"--output={tmp_path}/extract.jsonl"]) == 1
    job = inputs, str(tmp_path / "out"), chemextract.load(), Reading(), job_options([])
    assert run_job(*job) == 1
    assert lines(tmp_path, "out/documents-*") == lines(tmp_path, "extract.jsonl")
    [failure] = lines(tmp_path, "out/failures-*")
    assert "bad.jsonl, line 2" in json.loads(failure)["error"]
    with pytest.raises(chemextract.UsageError, match="earlier job"):
        run_job(*job)


def test_a_remote_file_keeps_its_own_name(tmp_path):
    (tmp_path / "note.txt").write_text("Give urea.")
    extractor, output = chemextract.load(steps=()), str(tmp_path / "out")
    assert (
        run_job([f"bucket://{tmp_path}/*.txt"], output, extractor, Reading(), job_options([])) == 0
    )
    [record] = map(json.loads, lines(tmp_path, "out/documents-*"))
    assert (record["id"], record["meta"]["source"]) == ("note", f"bucket://{tmp_path}/note.txt")


def test_the_transform_takes_strings():
    with beam.Pipeline(options=job_options([])) as job:
        results = job | beam.Create(["Give urea.", ""]) | Extract(chemextract.load())
        names = results.documents | beam.Map(lambda item: [m.text for m in item.mentions])
        assert_that(names, equal_to([["urea"], []]))
