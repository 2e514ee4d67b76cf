"""Finds chemicals, drugs and diseases, their ids, and which drug caused which adverse effect.

usage: chemextract extract FILE|DIR|- ... [--output=PATH] [--to=FORMAT] [--flag=value ...]

A terminal gets a coloured view, and a pipe gets JSON Lines.
"""

import functools
import os
from pathlib import Path

from absl import flags

from chemextract import formats, pipeline
from chemextract.cli import reading
from chemextract.errors import UsageError
from chemextract.runner.inputs import STANDARD_INPUT
from chemextract.runner.stream import unchanged

_HTML = "html"


def define_flags() -> None:
    flags.DEFINE_string(
        "output",
        None,
        "A file, whose extension gives the format; or a folder (DIR/), which gets one output for "
        "each input file and lets a stopped run go on where it was.",
        short_name="o",
    )
    flags.DEFINE_string("to", None, f"The output format: {', '.join(formats.WRITERS)}, html.")
    flags.DEFINE_list(
        "steps",
        list(pipeline.STEPS),
        "The steps to run. Without mentions, the input's own are used. "
        "With none, as in --steps=, the input is only converted.",
    )
    reading.define_flags()


def run(args: list[str]) -> int:
    output, to = flags.FLAGS.output, flags.FLAGS.to
    path = Path(output).expanduser() if output and output != "-" else None
    is_folder = path is not None and _names_folder(output, path, to, args)
    writer = _choose_writer(None, to or "jsonl") if is_folder else _choose_writer(path, to)
    if path and (is_folder or writer.folder):
        _check_folder(path, args, writer.folder)
    with reading.extraction(args, [path] if path else [], flags.FLAGS.steps) as job:
        if isinstance(writer, _Report):
            writer = _report(job.extractor)
        if path and is_folder and not writer.folder:
            from chemextract.runner.folder import extract_to_folder

            extract_to_folder(job.pool, job.files, job.reading, job.progress, path, writer)
        else:
            writer.save(job.map(writer.encode), path)
    return job.status


class _Report(formats.Writer):
    """The HTML page, which draws on layers above those of the other formats."""

    @property
    def suffix(self) -> str:
        return f".{_HTML}"


def _report(extractor: pipeline.Extractor | None = None) -> _Report:
    """The page shows molecules if there is an extractor to look up their structures."""
    from chemextract.jobs.structures import structures_for_drawing
    from chemextract.report.extraction import write_report

    find = functools.partial(structures_for_drawing, extractor) if extractor else None
    return _Report(_HTML, unchanged, functools.partial(write_report, find_structures=find))


def _choose_writer(path: Path | None, to: str | None) -> formats.Writer:
    wanted = to or (path.suffix[1:] if path else "")
    return _report() if wanted.lower() in (_HTML, "htm") else formats.choose_writer(path, to)


def _names_folder(output: str, path: Path, to: str | None, args: list[str]) -> bool:
    if path.is_dir() or output.endswith(("/", os.sep)):
        return True
    one_file = len(args) == 1 and not os.path.isdir(args[0])
    return not (path.suffix or path.exists() or (to and one_file))


def _check_folder(folder: Path, args: list[str], names_by_document: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(
            f"{folder}: this is a file, but a folder is needed; give another --output."
        )
    for arg in set(args) - {STANDARD_INPUT}:
        source = Path(arg).resolve()
        # brat's NAME.txt could be the very file that was read.
        if source == folder.resolve() or (names_by_document and source.parent == folder.resolve()):
            raise UsageError(f"{folder}: this folder holds the input; give another --output.")
