"""Finding a table's columns by name, and choosing those that hold its text."""

import functools
import re
import statistics
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

# In a table with one of these, other long columns are references, addresses and the like.
MAIN_TEXT = ("text", "abstract", "abstract note", "full text", "本文", "テキスト", "抄録", "要旨")
TITLES = ("title", "article title", "document title", "タイトル", "題名", "標題", "表題")
OTHER_TEXT = (
    *("note", "notes", "narrative", "body", "content", "sentence", "summary", "description"),
    *("comment", "comments", "記事", "記載", "記載内容", "記録", "内容", "所見", "経過", "文章"),
)
IDS = ("id", "document id", "doc id", "note id", "record id", "case id", "pmid", "文書id", "記事id")
_NEVER_TEXT = re.compile("author|affiliation|address|citation|reference|journal|url|link|著者|住所")


@functools.lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A header without its case, width, spaces and underscores."""
    return re.sub(r"[\s_\ufeff-]+", "", unicodedata.normalize("NFKC", name)).casefold()


def find_column(headers: Iterable[str], names: Iterable[str]) -> str | None:
    """The header that matches the earliest of `names`."""
    by_key = {column_key(header): header for header in reversed(list(headers))}
    return next((by_key[key] for key in map(column_key, names) if key in by_key), None)


def likely_text_columns(rows: Sequence[Mapping[str, str]]) -> list[str]:
    """Judges from the first rows. Empty if nothing sets one column apart."""
    headers = list(rows[0])

    def named(*names: str) -> set[str]:
        keys = set(map(column_key, names))
        return {header for header in headers if column_key(header) in keys}

    chosen = named(*MAIN_TEXT, *TITLES, *OTHER_TEXT)
    if named(*MAIN_TEXT):
        chosen = named(*MAIN_TEXT, *TITLES)
    else:
        weights = {
            header: statistics.fmean([_weight(row[header]) for row in rows if row[header]] or [0])
            for header in headers
            if not _NEVER_TEXT.search(column_key(header))
        }
        chosen |= {header for header, weight in weights.items() if weight >= 5}
        first, second, *_ = [*sorted(weights.values(), reverse=True), 0, 0]
        if not chosen and first > 0 and first >= 1.5 * second:
            chosen = {max(weights, key=weights.__getitem__)}
    return [header for header in headers if header in chosen]


def _weight(cell: str) -> float:
    """About how many words a cell has."""
    words = re.findall(r"[^\W\d_]{2,}", cell[:500])
    return sum(1 if word[-1] < "\u3040" else len(word) / 2 for word in words)
