"""Progress and faults, on standard error."""

import datetime
import sys
import time

from chemextract.errors import InputError
from chemextract.formats.escaping import printable

# Seconds before the first line, and between lines.
_TERMINAL_PACE, _LOG_PACE = (1.0, 0.2), (5.0, 30.0)


class Progress:
    """One line with rate and time left: redrawn in a terminal, repeated now and then in a log."""

    def __init__(self, hidden: bool = False) -> None:
        self.documents = 0
        self.faults: list[str] = []
        self.total_bytes: int | None = None
        self._read = self._done = 0
        self._hidden = hidden
        self._terminal = sys.stderr.isatty()
        delay, self._interval = _TERMINAL_PACE if self._terminal else _LOG_PACE
        self._start = time.monotonic()
        self._due = self._start + delay
        self._drawn = ""

    def note_read(self, input_bytes: int) -> None:
        self._read += input_bytes

    def take_read(self) -> int:
        """The bytes read since this was last called."""
        taken, self._read = self._read, 0
        return taken

    def advance(self, documents: int, input_bytes: int) -> None:
        self.documents += documents
        self._done += input_bytes
        now = time.monotonic()
        if now < self._due or self._hidden or self._done == self.total_bytes:
            return
        self._due = now + self._interval
        line = self._rate()
        if self.total_bytes and self._done:
            share = min(self._done / self.total_bytes, 1)
            left = (now - self._start) * (1 - share) / share
            line = f"{share:4.0%}  {line}, {_clock(left)} left"
        if self._terminal:
            print(f"\r{line:<{len(self._drawn)}}", end="", file=sys.stderr, flush=True)
            self._drawn = line
        else:
            self.say(line.strip())

    def fault(self, error: InputError) -> None:
        # Each row of a table may fail for one reason.
        if [str(error)] != self.faults[-1:]:
            self.faults.append(str(error))
            self.say(str(error))

    def say(self, message: str) -> None:
        self.erase()
        print(f"chemextract: {printable(message)}", file=sys.stderr)

    def finish(self) -> None:
        """Sums up, unless the run was so short that a script would not want to hear of it."""
        seconds = time.monotonic() - self._start
        if self.documents and not self._hidden and (self._terminal or seconds > _LOG_PACE[0]):
            failed = f"; faults reported above: {len(self.faults):,}" if self.faults else ""
            self.say(f"{self._rate()}, done in {_clock(seconds)}{failed}.")

    def erase(self) -> None:
        if self._drawn:
            print(f"\r{' ' * len(self._drawn)}\r", end="", file=sys.stderr)
            self._drawn = ""

    def _rate(self) -> str:
        rate = self.documents / max(time.monotonic() - self._start, 1e-3)
        noun = "document" if self.documents == 1 else "documents"
        return f"{self.documents:,} {noun}, {rate:,.{0 if rate >= 10 else 2}f} a second"


def _clock(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))
