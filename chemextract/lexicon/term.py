"""One row of a user's vocabulary."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Term:
    """A name, and whatever the user said about it."""

    name: str
    id: str | None = None
    preferred_name: str | None = None
    type: str | None = None
