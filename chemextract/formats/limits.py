"""How large and how deep one document may be."""

from chemextract.errors import InputError

MAX_CHARACTERS = 30_000_000
# One record as it is stored, markup and annotations included, after decompression.
MAX_RECORD_SIZE = 200_000_000
# A line or tag costs memory however short it is, so each counts as this many further characters.
NODE_SIZE = 20
MAX_WORKBOOK_SIZE = 1_000_000_000
MAX_DEPTH = 200


def too_large(place: str) -> InputError:
    return InputError(
        f"{place}: the document is too large. The limit is {MAX_CHARACTERS:,} characters of text "
        f"({MAX_RECORD_SIZE // 1_000_000} MB with markup); split it into several documents."
    )


def too_deep(place: str) -> InputError:
    return InputError(
        f"{place}: the document is nested too deeply. The limit is {MAX_DEPTH} levels; flatten it."
    )
