"""One output for each input file, so that a run that is stopped can go on where it was."""

import collections
import dataclasses
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from chemextract import __version__, store
from chemextract.atomic import atomic_file
from chemextract.document import Document
from chemextract.errors import InputError, UsageError
from chemextract.formats import Writer
from chemextract.pipeline import BATCH_CHARACTERS, Extractor
from chemextract.runner import ledger
from chemextract.runner.inputs import STANDARD_INPUT, InputFile, Reading
from chemextract.runner.ledger import Target
from chemextract.runner.pool import Pool
from chemextract.runner.progress import Progress
from chemextract.runner.stream import extract_documents

_FILES_A_GROUP = 500
# Whole groups go to the workers only if each worker gets this many of the largest.
_GROUPS_A_WORKER = 4


def extract_to_folder(
    pool: Pool,
    files: Sequence[InputFile],
    reading: Reading,
    progress: Progress,
    folder: Path,
    writer: Writer,
) -> None:
    """Writes NAME.SUFFIX under `folder` for each file, but for those that an earlier run did."""
    for file in files:
        if file.size is None or file.path == STANDARD_INPUT:
            raise UsageError(f"a pipe needs a file as its output, such as {folder}.jsonl.")
        if not file.identity:
            # Its reader says what is wrong. A mistyped path must not sway the outputs' names.
            list(reading.read(file.path, progress.fault))
    files = [file for file in files if file.identity]
    settings = _settings(pool.extractor) | dataclasses.asdict(reading)
    settings["output format"] = writer.name
    targets = ledger.claim(folder, settings, files, writer.suffix)
    groups = [group for group in _groups(targets) if not all(target.done for target in group)]
    if done := sum(target.done for target in targets):
        progress.say(f"{done:,} of {len(targets):,} files are already done in {folder}.")
    sizes = list(map(_size, groups))
    progress.total_bytes = sum(sizes)
    if len(groups) > 1 and max(sizes) * _GROUPS_A_WORKER * pool.size <= sum(sizes):
        # The workers read and write as well, so that this process limits none of them.
        outcomes = pool.map(functools.partial(_write_alone, reading, writer), groups, _size)
        for (documents, faults), size in zip(outcomes, sizes, strict=True):
            for fault in faults:
                progress.fault(fault)
            progress.advance(documents, size)
    else:
        for group in groups:
            for fault in _write_group(pool, group, reading, writer, progress)[1]:
                progress.fault(fault)


def _settings(extractor: Extractor) -> dict[str, Any]:
    named = {store.open_model(name).language for name in extractor.settings.models}
    languages = named if len(named) == 1 else {*named, *store.shipped_names()}
    return {
        "chemextract": __version__,
        "steps": sorted(set(extractor.settings.steps)),
        "mention_threshold": extractor.settings.mention_threshold,
        "relation_threshold": extractor.settings.relation_threshold,
        "models and lexicons": {
            language: "{0.name} {0.hash}".format(extractor.stamp(language))
            for language in sorted(languages)
        },
    }


def _groups(targets: Iterable[Target]) -> Iterator[list[Target]]:
    """Small files share a batch. Finished ones stay in, as it may sway a score's last digit."""
    group, size = [], 0
    for target in targets:
        group.append(target)
        size += target.size
        if size >= BATCH_CHARACTERS or len(group) == _FILES_A_GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group


def _size(group: Sequence[Target]) -> int:
    return sum(target.size for target in group)


def _write_alone(
    reading: Reading, writer: Writer, extractor: Extractor, group: Sequence[Target]
) -> tuple[int, list[InputError]]:
    return _write_group(Pool(extractor, workers=1), group, reading, writer, None)


def _write_group(
    pool: Pool, group: Sequence[Target], reading: Reading, writer: Writer, progress: Progress | None
) -> tuple[int, list[InputError]]:
    """Returns the number of documents written, and the faults met."""
    faults: dict[Target, list[InputError]] = {target: [] for target in group}
    owners: collections.deque[Target] = collections.deque()
    written = 0

    def documents() -> Iterator[Document]:
        on_progress = progress.note_read if progress else None
        for target in group:
            for document in reading.read(target.input, faults[target].append, on_progress):
                owners.append(target)
                yield document

    def pieces(target: Target, results: Iterable[Any]) -> Iterator[Any]:
        nonlocal written
        for result in results:
            if isinstance(result, InputError):
                faults[target].append(result)
            else:
                written += 1
                yield result
        # Before the output appears, or a kill in between would pass it off as complete.
        _record_faults(target, faults[target])

    def save(target: Target, results: Iterable[Any]) -> None:
        remaining = pieces(target, results)
        first = list(itertools.islice(remaining, 1))
        if first or not faults[target]:
            writer.save(itertools.chain(first, remaining), Path(target.output))
        if not faults[target]:
            Path(ledger.errors_file(target.output)).unlink(missing_ok=True)

    waiting = dict.fromkeys(target for target in group if not target.done)
    stream = extract_documents(pool, documents(), progress, writer.encode)
    for target, results in itertools.groupby(stream, lambda _: owners.popleft()):
        if not target.done:
            save(target, results)
            del waiting[target]
    for target in waiting:
        save(target, [])
    return written, [fault for target in group for fault in faults[target]]


def _record_faults(target: Target, faults: Sequence[InputError]) -> None:
    if faults:
        lines = dict.fromkeys(f"{fault}\n" for fault in faults)
        with atomic_file(Path(ledger.errors_file(target.output))) as stream:
            stream.write("".join(lines).encode(errors="backslashreplace"))
