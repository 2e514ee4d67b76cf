"""How large and how deep one document may be."""

from chemextract.errors import InputError

MAX_CHARACTERS = 30_000_000
# One record as it is stored, markup and annotations included, after decompression.
MAX_RECORD_SIZE = 200_000_000
MAX_DEPTH = 200


def too_large(place: str) -> InputError:
    return InputError(
        f"{place}: the document is too large. The limit is {MAX_CHARACTERS:,} characters of text "
        f"({MAX_RECORD_SIZE // 1_000_000} MB with markup); split it into several documents."
    )


def too_deep(place: str) -> InputError:
    return InputError(
        f"{place}: the document is nested more than {MAX_DEPTH} levels deep; flatten it."
    )
