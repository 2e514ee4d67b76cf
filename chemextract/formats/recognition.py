"""Which format an input is in. Its content decides, and its name where the content cannot."""

import json
import re

from chemextract.errors import InputError
from chemextract.formats import brat, chemdner, columns, pubtator
from chemextract.formats.source import Source

_SAMPLE = 1 << 14
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "table"),
    **dict.fromkeys((".conll", ".iob", ".bio", ".bioes"), "conll"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".nbib", ".medline"), "medline"),
    **{".json": "json", ".ris": "ris", ".pubtator": "pubtator", ".pdf": "pdf", ".xlsx": "table"},
}
_NEVER_EMPTY = (".xml", ".nxml", ".json", ".csv", ".tsv", ".xlsx", ".pdf", ".nbib", ".ris")
_BY_ROOT = {
    **dict.fromkeys(("PubmedArticleSet", "PubmedArticle", "PubmedBookArticleSet"), "pubmed"),
    **dict.fromkeys(("PubmedBookArticle", "MedlineCitationSet", "MedlineCitation"), "pubmed"),
    **dict.fromkeys(("article", "pmc-articleset", "OAI-PMH"), "jats"),
    **dict.fromkeys(("us-patent-grant", "us-patent-application"), "uspto"),
    "collection": "bioc-xml",
}
_UNREADABLE = {
    b"\x89PNG": "a picture; run OCR on it first",
    b"\xff\xd8\xff": "a picture; run OCR on it first",
    b"GIF8": "a picture; run OCR on it first",
    b"II*\0": "a picture; run OCR on it first",
    b"{\\rtf": "rich text; save it as plain text or PDF",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx, text or PDF",
    b"\xfd7zXZ": "an xz archive; unpack it first",
    b"7z\xbc\xaf": "a 7z archive; unpack it first",
    b"\x28\xb5\x2f\xfd": "a zstd archive; unpack it first",
    b"BZh91AY": "a bzip2 archive; unpack it first",
}
_FIRST_ELEMENT = re.compile(
    r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!(?i:doctype)[^\[>]*+(?:\[.*?\]\s*)?>)*+<([\w:.-]+)[\s/>]",
    re.DOTALL,
)
_HTML_TAG = re.compile(
    r"html|head|body|meta|title|div|p|h[1-6]|table|section|main|ul", re.IGNORECASE
)
_JSON_START = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')
_RIS_RECORD = re.compile(r"^TY {1,2}- .*\n\s*[A-Z][A-Z0-9] {1,2}-", re.MULTILINE)
_CONLL_ROW = re.compile(r"\S+(?:[ \t]+\S+){0,4}?[ \t]+(?:O|[BIESLU](?:-\S+)?)\s*")


def recognise(source: Source) -> str:
    suffix = source.plain_path.suffix.lower()
    if binary := _binary_format(source):
        return binary
    if suffix in brat.ANNOTATION_SUFFIXES:
        return "brat"
    if source.path and suffix == ".txt" and brat.beside(source.path, ".ann", ".a1"):
        return "brat"
    if not source.head and suffix in _NEVER_EMPTY:
        raise InputError(f"{source.name}: the file is empty; export or download it again.")
    whole = source.opening.lstrip()
    start = re.sub(r"\r\n?", "\n", whole[:_SAMPLE])
    if start.startswith("<") and (found := _markup_format(whole, suffix, source.name)):
        return found
    if _JSON_START.match(start):
        return _json_format(whole, suffix)
    return _line_format(start, source) or _BY_SUFFIX.get(suffix) or _untitled_table(start, source)


def _binary_format(source: Source) -> str | None:
    head = source.head
    if head[:1024].lstrip().startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return "table"
    kind = next((kind for magic, kind in _UNREADABLE.items() if head.startswith(magic)), None)
    if kind or head[257:262] == b"ustar" and b"\0" in head[:100]:
        raise InputError(f"{source.name}: is {kind or 'a tar archive; unpack it first'}.")
    return None


def _markup_format(start: str, suffix: str, name: str) -> str | None:
    found = _FIRST_ELEMENT.match(start)
    root = found[1] if found else ""
    page = start[:14].lower() == "<!doctype html" or _BY_SUFFIX.get(suffix) == "html"
    if _HTML_TAG.fullmatch(root) or (
        page and "<front" not in start and _BY_ROOT.get(root, "jats") == "jats"
    ):
        return "html"
    if root in _BY_ROOT:
        return _BY_ROOT[root]
    if root in ("root", "articles") and "<article " in start:
        return "medtxt"
    if suffix in (".xml", ".nxml") or start.startswith("<?xml"):
        raise InputError(
            f"{name}: XML that opens with <{root[:40]}> is not PubMed, JATS, USPTO or BioC; "
            "--from=html reads all of its text."
        )
    return None


def _json_format(start: str, suffix: str) -> str:
    """JSON Lines, unless the first line is only part of a value, or is a whole collection."""
    first, _, rest = start.partition("\n")
    if first.startswith("[") or re.search(r'"(documents|PubTator3)"\s*:\s*\[', first[:_SAMPLE]):
        return "json"
    try:
        json.loads(first)
    except (ValueError, RecursionError):
        damaged_line = rest.lstrip("\r\n").startswith('{"') or _BY_SUFFIX.get(suffix) == "jsonl"
        return "jsonl" if damaged_line and first.strip() != "{" else "json"
    return "jsonl"


def _line_format(start: str, source: Source) -> str | None:
    if pubtator.TITLE_LINE.match(start) or re.search(
        r"^(\w+)\|t\|.*\n\1\|a\|", start, re.MULTILINE
    ):
        return "pubtator"
    if start.startswith("PMID- "):
        return "medline"
    if ("TY  - " in start or "TY - " in start) and _RIS_RECORD.search(start):
        return "ris"
    if "\t" in start[:200] and _is_chemdner(start, source):
        return "chemdner"
    lines = [
        line for line in start.split("\n", 40)[:-1] if line.strip() and not line.startswith("# ")
    ]
    tagged = sum(1 for line in lines if len(line) < 300 and _CONLL_ROW.fullmatch(line))
    outside = any(line.rstrip().endswith(("\tO", " O")) for line in lines)
    if start.startswith("-DOCSTART-") or (outside and tagged >= max(3, 0.9 * len(lines))):
        return "conll"
    return None


def _is_chemdner(start: str, source: Source) -> bool:
    path = source.path
    annotations = path and chemdner.annotations_beside(path)
    if chemdner.ANNOTATION_ROW.match(start) or (
        annotations and chemdner.is_annotation_file(annotations)
    ):
        return True
    if source.plain_path.name.lower().endswith(".abstracts.txt"):
        return True
    rows = start.split("\n", 20)[:-1] or [start]
    abstract = re.compile(r"[A-Z]{0,2}\d{4,}\w*\t[^\t]+\t[^\t]*\t?")
    return not source.text_columns and all(abstract.fullmatch(row) for row in rows if row.strip())


def _untitled_table(start: str, source: Source) -> str:
    """Excel's "Unicode Text" is a table named .txt, and standard input has no name at all."""
    lines = start.split("\n", 10)[:10]
    for line in lines:
        for delimiter in "\t,;":
            cells = [cell.strip('" ') for cell in line.split(delimiter)]
            if columns.find_column(cells, source.text_columns):
                return "table"
            headings = len(cells) > 1 and all(len(cell) < 30 for cell in cells)
            known = headings and columns.find_column(
                cells, (*columns.MAIN_TEXT, *columns.OTHER_TEXT)
            )
            keyed = known and (delimiter == "\t" or columns.find_column(cells, columns.IDS))
            if keyed and line is lines[0]:
                return "table"
    return "text"
