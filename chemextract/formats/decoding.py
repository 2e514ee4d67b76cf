"""Bytes to text: UTF-8, or what charset-normalizer finds among English and Japanese codes."""

import codecs
import itertools
import re
from collections.abc import Iterator

from chemextract.errors import InputError

_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_WIDE = ["utf_16_le", "utf_16_be"]
_JAPANESE = ["cp932", "euc_jp"]
# "5 µg" and "Ménière" in Windows-1252 are also valid Shift_JIS, with a lone kana or kanji inside
# a Latin word. Text that was saved in a Japanese code has kana, JIS symbols or Japanese words.
_JAPANESE_SIGNS = (
    "[\u0391-\u03c9\u2010-\u33ff\uff01-\uff5e]"
    "|(?<![a-zA-Z\u4e00-\uff9f])[\u4e00-\uff9f]{2,}+(?![a-z])"
)


def decode(blocks: Iterator[bytes], encoding: str | None, name: str) -> Iterator[str]:
    """Decodes block by block. ASCII settles nothing, so the first other block decides."""
    lines = 0
    if encoding is None:
        for block in blocks:
            if not block.isascii() or _is_wide(block):
                # Up to the next space or line end, so that no character is judged by half.
                following = next(blocks, b"")
                encoding = _encoding_of(block + re.split(rb"\s", following, maxsplit=1)[0], name)
                blocks = itertools.chain([block, following], blocks)
                break
            lines += block.count(b"\n")
            yield block.decode("ascii")
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
    try:
        for block in blocks:
            text = decoder.decode(block)
            lines += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            sound = error.object[: error.start].decode(encoding or "utf-8", "ignore")
            lines += sound.count("\n")
            yield sound
        raise InputError(
            f"{name}, line {lines + 1}: is not valid {encoding}; name the file's encoding with "
            "--encoding, or save it again as UTF-8."
        ) from None


def _is_wide(sample: bytes) -> bool:
    return sample.startswith(_MARKS) or sample.count(0) * 20 > len(sample)


def _encoding_of(sample: bytes, name: str) -> str:
    if sample.startswith(_MARKS):
        return "utf-32" if sample.startswith(codecs.BOM_UTF32_LE) else "utf-16"
    wide = _is_wide(sample)
    text = sample.decode("utf-8", "replace")
    # UTF-8 with a few damaged bytes is still UTF-8: they are reported, not read as another code.
    if not wide and len(text) - len(text.encode("ascii", "ignore")) > 2 * text.count("\ufffd"):
        return "utf-8"

    import charset_normalizer

    matches = charset_normalizer.from_bytes(
        sample[:4096] if wide else sample,
        cp_isolation=_WIDE if wide else ["cp1252", *_JAPANESE],
        threshold=100,
        preemptive_behaviour=False,
    )
    fitting = [
        m for m in matches if m.encoding not in _JAPANESE or re.search(_JAPANESE_SIGNS, str(m))
    ]
    if not fitting:
        raise InputError(
            f"{name}: is not text in UTF-8, UTF-16, Windows-1252, Shift_JIS or EUC-JP; "
            "name its encoding with --encoding."
        )
    return min(fitting, key=lambda match: match.encoding == "cp1252").encoding
