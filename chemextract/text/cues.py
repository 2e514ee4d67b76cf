"""The words that deny a disease, put it in doubt or place it in the past."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Cues:
    """One language's cues, as regular expressions over lower-cased text.

    `before` and `after` map "denied", "suspected" and "historical" to the cues that precede or
    follow a mention. Where cues overlap, the one that starts first wins, and then the longest.
    """

    before: Mapping[str, tuple[str, ...]]
    after: Mapping[str, tuple[str, ...]]
    # Phrases that hold a cue's words and mean something else, such as "not only".
    pseudo: tuple[str, ...] = ()
    # What ends the reach of a cue, such as "but".
    stops: tuple[str, ...] = ()
    # What may stand between a cue and the mention after it, or a mention and the cue after it.
    before_gap: str = ".{0,12}"
    after_gap: str = ".{0,8}"
    # What joins the mentions of a list, all of which share one cue.
    list_gap: str = r"\W*"
