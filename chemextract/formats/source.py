"""One input, as bytes or as decoded text, read a block at a time."""

import contextlib
import dataclasses
import gzip
import io
import itertools
import sys
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.decoding import decode

# A reader yields an error in the place of a record that it cannot read, and goes on.
Records = Iterator[Document | InputError]

BLOCK_SIZE = 1 << 18
STANDARD_INPUT = "standard input"


@dataclasses.dataclass(frozen=True)
class Source:
    """An open input. Its content can be iterated once, by any one of the methods."""

    name: str
    path: Path | None
    head: bytes
    stream: BinaryIO
    encoding: str | None = None
    text_columns: Sequence[str] = ()

    @property
    def plain_path(self) -> Path:
        """The file's name without its folder and without `.gz`."""
        name = Path(self.path.name if self.path else "stdin")
        return name.with_suffix("") if name.suffix.lower() == ".gz" else name

    def place(self, line: int | None) -> str:
        return f"{self.name}, line {line}" if line else self.name

    def blocks(self) -> Iterator[bytes]:
        return itertools.chain([self.head], iter(lambda: self.stream.read(BLOCK_SIZE), b""))

    def text_blocks(self) -> Iterator[str]:
        return decode(self.blocks(), self.encoding, self.name)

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

    def raw_lines(self) -> Iterator[str]:
        """The lines with their ends, which are LF, CRLF or CR and no other Unicode separator."""
        pending: list[str] = []
        size = count = 0
        for block in self.text_blocks():
            pending.append(block)
            size += len(block)
            if size > limits.MAX_RECORD_SIZE:
                raise limits.too_large(self.place(count + 1))
            if "\n" in block or "\r" in block:
                lines = io.StringIO("".join(pending), newline="").readlines()
                # The last line may go on in the next block, if only with the LF of a CRLF.
                pending = [lines.pop()]
                size = len(pending[0])
                count += len(lines)
                yield from lines
        yield from io.StringIO("".join(pending), newline="")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and its text without the line end."""
        for number, line in enumerate(self.raw_lines(), 1):
            # Files joined with `cat` keep their byte-order marks.
            yield number, line.rstrip("\r\n").removeprefix("\ufeff")


@contextlib.contextmanager
def open_source(
    path: Path | None, encoding: str | None = None, text_columns: Sequence[str] = ()
) -> Iterator[Source]:
    """Opens a file, or standard input for None. Failures to read become `InputError`s."""
    name = str(path) if path else STANDARD_INPUT
    try:
        with contextlib.ExitStack() as stack:
            stream: BinaryIO = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
            head = stream.read(BLOCK_SIZE)
            if head.startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.open(_Rewound(head, stream)))  # type: ignore
                head = stream.read(BLOCK_SIZE)
            yield Source(name, path, head, stream, encoding, text_columns)
    except FileNotFoundError:
        raise InputError(f"{name}: there is no such file or folder; check the path.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(
            f"{name}: the gzip data is cut short or damaged; fetch it again."
        ) from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}).") from None


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int = -1) -> bytes:
        return self._head.read(size) or self._rest.read(size)
