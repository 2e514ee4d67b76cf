"""The output formats: those of `formats`, and the HTML report above them."""

from pathlib import Path

from chemextract import formats
from chemextract.errors import UsageError
from chemextract.runner.stream import unchanged

HTML = "html"


def choose_writer(path: Path | None, name: str | None) -> formats.Writer:
    """The format that is named, or else the one that suits the path's extension."""
    if name == HTML or (not name and path and path.suffix.lower() in (".html", ".htm")):
        from chemextract.report.extraction import write_report

        return formats.Writer(HTML, ".html", False, unchanged, write_report)
    if name and name not in formats.WRITERS:
        raise UsageError(f"{name!r} is no output format; --to takes {', '.join(format_names())}.")
    return formats.choose_writer(path, name)


def format_names() -> list[str]:
    return [*formats.WRITERS, HTML]
