"""Many files as one stream of results, in order."""

import collections
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.pipeline import Batch, Extractor
from chemextract.runner.inputs import InputFile, Reading
from chemextract.runner.pool import Pool
from chemextract.runner.progress import Progress

# Runs in the workers, on each finished document: an output format's encoder, for one.
Finish = Callable[[Document], Any]


def unchanged(document: Document) -> Document:
    return document


def extract_files(
    pool: Pool,
    files: Sequence[InputFile],
    reading: Reading,
    progress: Progress,
    finish: Finish,
) -> Iterator[Any]:
    """`finish` of each document's result. Faults go to `progress`, and the rest is still done."""
    documents = (
        document
        for file in files
        for document in reading.read(file.path, progress.fault, progress.note_read)
    )
    for result in extract_documents(pool, documents, progress, finish):
        if isinstance(result, InputError):
            progress.fault(result)
        else:
            yield result


def extract_documents(
    pool: Pool, documents: Iterable[Document], progress: Progress | None, finish: Finish
) -> Iterator[Any]:
    """One item for each document: `finish` of its result, or the `InputError` that it met."""
    # Reading runs ahead, so a batch's bytes count as done only when its results are in.
    sizes: collections.deque[int] = collections.deque()

    def batches() -> Iterator[Batch]:
        for batch in pool.extractor.batches(documents):
            sizes.append(progress.take_read() if progress else 0)
            yield batch

    for results in pool.map(functools.partial(_extract, finish), batches(), _characters):
        yield from results
        size = sizes.popleft()
        if progress:
            progress.advance(sum(not isinstance(item, InputError) for item in results), size)


def _extract(finish: Finish, extractor: Extractor, batch: Batch) -> list[Any]:
    return [_finished(finish, result) for result in extractor.extract(batch)]


def _finished(finish: Finish, result: Document | InputError) -> Any:
    try:
        return finish(result) if isinstance(result, Document) else result
    except InputError as error:
        return error


def _characters(batch: Batch) -> int:
    return sum(len(document.text) for document, _ in batch)
