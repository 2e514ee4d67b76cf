"""The frame of a page: one file, with its styles and scripts inside."""

import base64
import hashlib
import html
import json
import sys
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from chemextract.atomic import atomic_file
from chemextract.report.wording import Wording, wording

# Set before the body is parsed, so that the browser never lays out thousands of documents.
_HIDE_UNSHOWN = 'document.documentElement.className="scripted"'


def asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text(encoding="utf-8")


def write_page(
    path: Path | None, view: str, title: str, language: str, body: Iterable[str]
) -> None:
    """Streams `body` into a page run by the assets named `view`. No path is standard output."""
    # JSON input may hold lone surrogates, which UTF-8 cannot.
    pieces = (piece.encode("utf-8", "replace") for piece in _page(view, title, language, body))
    if path is None:
        sys.stdout.buffer.writelines(pieces)
        return
    with atomic_file(Path(path)) as stream:
        stream.writelines(pieces)


def data_block(name: str, data: Any) -> str:
    """Data for the page's script. It holds no `<`, so no text can close the element."""
    written = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{written}</script>\n'


def header(title: str, controls: str, words: Wording) -> str:
    return (
        f'<header class="bar"><h1>{title}<small>chemextract</small></h1>'
        f'<input id="search" type="search" placeholder="{words["search"]}" '
        f'aria-label="{words["search"]}" autocomplete="off">{controls}</header>\n'
    )


def slider(name: str, label: str) -> str:
    return (
        f'<label class="slider">{label} ≥ <output>0.00</output>'
        f'<input id="{name}" type="range" min="0" max="1" step="0.01" value="0" '
        'autocomplete="off"></label>'
    )


def _page(view: str, title: str, language: str, body: Iterable[str]) -> Iterator[str]:
    script = asset("finding.js") + asset(f"{view}.js")
    styles = asset("document.css") + asset("page.css") + asset(f"{view}.css")
    # The browser itself then refuses any request, and any script but these two.
    policy = (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
        f"script-src {_digest(_HIDE_UNSHOWN)} {_digest(script)}"
    )
    yield (
        f'<!DOCTYPE html>\n<html lang="{language}">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{html.escape(title)}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>\n{styles}</style>\n<script>{_HIDE_UNSHOWN}</script>\n</head>\n"
        '<body class="chemextract">\n'
    )
    yield from body
    yield data_block("wording", wording(language))
    yield f"<script>{script}</script>\n</body>\n</html>\n"


def _digest(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
