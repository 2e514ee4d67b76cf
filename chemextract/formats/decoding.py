"""Bytes to text."""

import codecs
from collections.abc import Iterable, Iterator

from chemextract.errors import InputError

_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932", "euc_jp"]


def decode(blocks: Iterable[bytes], encoding: str | None, name: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding or "utf-8-sig")()
    try:
        for block in blocks:
            yield decoder.decode(block)
        yield decoder.decode(b"", final=True)
    except UnicodeError:
        raise InputError(f"{name}: is not UTF-8 text; name its encoding with --encoding.") from None
