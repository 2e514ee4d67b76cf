"""One input, as bytes or as decoded text, read a block at a time."""

import contextlib
import dataclasses
import functools
import gzip
import io
import itertools
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.decoding import decode

# A reader yields an error in the place of a record that it cannot read, and goes on.
Records = Iterator[Document | InputError]
NumberedLines = list[tuple[int, str]]

BLOCK_SIZE = 1 << 18


@dataclasses.dataclass(frozen=True)
class Source:
    """An open input. `head` and `opening` look ahead; any one of the methods then consumes it."""

    name: str
    path: Path | None
    head: bytes
    stream: BinaryIO
    encoding: str | None = None
    text_columns: Sequence[str] = ()

    @functools.cached_property
    def plain_path(self) -> Path:
        """The file's name without its folder and without `.gz`."""
        name = Path(self.path.name if self.path else "stdin")
        return name.with_suffix("") if name.suffix.lower() == ".gz" else name

    @functools.cached_property
    def _decoded(self) -> Iterator[str]:
        return decode(self.blocks(), self.encoding, self.name)

    @functools.cached_property
    def opening(self) -> str:
        """The first block of text, without a byte-order mark."""
        return next(self._decoded, "").removeprefix("\ufeff")

    def place(self, line: int | None) -> str:
        return f"{self.name}, line {line}" if line else self.name

    def blocks(self) -> Iterator[bytes]:
        return itertools.chain([self.head], iter(lambda: self.stream.read(BLOCK_SIZE), b""))

    def text_blocks(self) -> Iterator[str]:
        return itertools.chain([self.opening], self._decoded)

    def content(self) -> bytes:
        """All the bytes, for the formats that cannot be streamed."""
        content = io.BytesIO()
        for block in self.blocks():
            content.write(block)
            if content.tell() > limits.MAX_RECORD_SIZE:
                raise limits.too_large(self.name)
        return content.getvalue()

    def text(self, limit: int) -> str:
        """All the text, line ends untouched."""
        blocks, size = [], 0
        for block in self.text_blocks():
            blocks.append(block)
            size += len(block)
            if size > limit:
                raise limits.too_large(self.name)
        return "".join(blocks)

    def _line_batches(self) -> Iterator[list[str]]:
        pending: list[str] = []
        size = count = 0
        for block in self.text_blocks():
            pending.append(block)
            size += len(block)
            if size > limits.MAX_RECORD_SIZE:
                raise limits.too_large(self.place(count + 1))
            if "\n" in block or "\r" in block:
                lines = _split_lines("".join(pending))
                # The last line may go on in the next block, if only with the LF of a CRLF.
                pending = [] if lines[-1].endswith("\n") else [lines.pop()]
                size = sum(map(len, pending))
                count += len(lines)
                yield lines
        yield _split_lines("".join(pending))

    def raw_lines(self) -> Iterator[str]:
        """The lines with their ends, which are LF, CRLF or CR and no other Unicode separator."""
        return itertools.chain.from_iterable(self._line_batches())

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and its text without the line end."""
        # Files joined with `cat` keep their byte-order marks.
        batches = (
            [line.rstrip("\r\n").removeprefix("\ufeff") for line in batch]
            for batch in self._line_batches()
        )
        return enumerate(itertools.chain.from_iterable(batches), 1)

    def line_groups(self, opens_record: Callable[[str], object]) -> Iterator[NumberedLines]:
        """The lines that are not blank, in groups that each start where a record does."""
        group: NumberedLines = []
        size = 0
        for numbered in self.lines():
            line = numbered[1]
            if not line or line.isspace():
                continue
            if group and opens_record(line):
                yield group
                group, size = [], 0
            group.append(numbered)
            size += len(line) + limits.NODE_SIZE
            if size > limits.MAX_RECORD_SIZE:
                raise limits.too_large(self.place(group[0][0]))
        if group:
            yield group


def _split_lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


@contextlib.contextmanager
def open_source(
    path: Path | None,
    encoding: str | None = None,
    text_columns: Sequence[str] = (),
    on_progress: Callable[[int], object] | None = None,
) -> Iterator[Source]:
    """Opens a file, or standard input for None. Failures to read become `InputError`s."""
    name = str(path) if path else "standard input"
    try:
        with contextlib.ExitStack() as stack:
            raw = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
            magic = raw.read(2)
            stream: BinaryIO = _Stored(magic, raw, on_progress)  # type: ignore[assignment]
            if magic == b"\x1f\x8b":
                stream = stack.enter_context(gzip.open(stream))  # type: ignore[assignment]
            yield Source(name, path, stream.read(BLOCK_SIZE), stream, encoding, text_columns)
    except FileNotFoundError:
        raise InputError(f"{name}: there is no such file or folder; check the path.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(
            f"{name}: the gzip data is cut short or damaged; fetch it again."
        ) from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}).") from None


class _Stored(io.RawIOBase):
    """The bytes as stored, counted as they pass. The first are put back: a pipe cannot seek."""

    def __init__(self, first: bytes, rest: BinaryIO, count: Callable[[int], object] | None) -> None:
        self._first, self._rest, self._count = io.BytesIO(first), rest, count

    def read(self, size: int = BLOCK_SIZE) -> bytes:
        block = self._first.read(size)
        block += self._rest.read(size - len(block))
        if self._count:
            self._count(len(block))
        return block
