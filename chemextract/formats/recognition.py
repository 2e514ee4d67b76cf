"""Which format an input is in."""

from chemextract.formats import brat, chemdner, pubtator
from chemextract.formats.source import Source


def recognise(source: Source) -> str:
    start = source.head.decode("utf-8-sig", "replace").lstrip()
    suffix = source.plain_path.suffix.lower()
    path = source.path
    if suffix in brat.ANNOTATION_SUFFIXES or (path and brat.beside(path, ".ann", ".a1")):
        return "brat"
    if path and (chemdner.annotations_beside(path) or chemdner.abstracts_beside(path)):
        return "chemdner"
    if pubtator.TEXT_LINE.match(start):
        return "pubtator"
    if suffix == ".jsonl" or start.startswith('{"'):
        return "jsonl"
    return "text"
