"""Apache Beam transforms and a job, on the readers and the pipeline that `extract` uses."""

import contextlib
import dataclasses
import functools
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from chemextract.document import Document
from chemextract.errors import InputError, UsageError
from chemextract.formats import jsonl
from chemextract.pipeline import BATCH_DOCUMENTS, Batch, Extractor, Settings
from chemextract.runner.cores import dedicate_process
from chemextract.runner.inputs import Reading, list_inputs

try:
    import apache_beam as beam
except ImportError as error:
    raise UsageError('Beam needs the "beam" extra; run: pip install "chemextract[beam]"') from error
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

_FAILURES = "failures"


class Results(NamedTuple):
    """A collection of `Document`s, and one of messages that each name a failed record or file."""

    documents: Any
    failures: Any


class Extract(beam.PTransform):
    """From a collection of strings or `Document`s to `Results`."""

    def __init__(self, extractor: Extractor) -> None:
        super().__init__()
        self._settings = extractor.settings

    def expand(self, texts: Any) -> Any:
        outputs = (
            texts
            | beam.BatchElements(min_batch_size=100, max_batch_size=BATCH_DOCUMENTS)
            | beam.FlatMap(_batches, self._settings)
            | beam.FlatMap(_extract, self._settings).with_outputs(_FAILURES, main="documents")
        )
        return Results(outputs.documents, outputs.failures)


class ExtractFiles(beam.PTransform):
    """From a collection of paths, on any file system that Beam knows, to `Results`."""

    def __init__(self, extractor: Extractor, reading: Reading | None = None) -> None:
        super().__init__()
        self._settings, self._reading = extractor.settings, reading or Reading()

    def expand(self, paths: Any) -> Any:
        read = beam.FlatMap(_read, self._settings, self._reading)
        contents = (
            paths
            | "Spread files" >> beam.Reshuffle()
            | read.with_outputs(_FAILURES, main="batches")
        )
        outputs = (
            contents.batches
            | "Spread batches" >> beam.Reshuffle()
            | beam.FlatMap(_extract, self._settings).with_outputs(_FAILURES, main="documents")
        )
        return Results(outputs.documents, (contents.failures, outputs.failures) | beam.Flatten())


def job_options(args: Sequence[str]) -> PipelineOptions:
    """Beam's flags. The default runner is the in-memory one: Beam's own would be downloaded."""
    in_memory = "apache_beam.runners.portability.fn_api_runner.FnApiRunner"
    return PipelineOptions([f"--runner={in_memory}", *args])


def run_job(
    patterns: Sequence[str],
    output: str,
    extractor: Extractor,
    reading: Reading,
    options: PipelineOptions,
) -> int:
    """Writes `documents-*.jsonl` and `failures-*.jsonl` under `output`; counts the failures."""
    prefixes = [FileSystems.join(output, name) for name in Results._fields]
    if any(match.metadata_list for match in FileSystems.match([f"{p}-*" for p in prefixes])):
        raise UsageError(f"{output}: this holds an earlier job's results; give another --output.")
    with beam.Pipeline(options=options) as job:
        results = job | beam.Create(list(_matches(patterns))) | ExtractFiles(extractor, reading)
        lines = (
            results.documents | beam.Map(_json_line),
            results.failures | beam.Map(_failure_line),
        )
        for name, prefix, collection in zip(Results._fields, prefixes, lines, strict=True):
            collection | f"Write {name}" >> beam.io.WriteToText(prefix, file_name_suffix=".jsonl")
    counters = job.result.metrics().query(beam.metrics.MetricsFilter().with_name(_FAILURES))
    return sum(counter.result for counter in counters["counters"])


@functools.cache
def _extractor(settings: Settings) -> Extractor:
    """One for each worker process, shared by its threads and kept between bundles."""
    dedicate_process()
    return Extractor(settings)


def _batches(texts: Iterable[str | Document], settings: Settings) -> Iterator[Batch]:
    return _extractor(settings).batches(texts)


def _extract(batch: Batch, settings: Settings) -> Iterator[Any]:
    for result in _extractor(settings).extract(batch):
        yield result if isinstance(result, Document) else _failure(str(result))


def _read(path: str, settings: Settings, reading: Reading) -> Iterator[Any]:
    faults: list[InputError] = []
    with _local_copy(path) as local:
        documents = (_renamed(item, local, path) for item in reading.read(local, faults.append))
        yield from _batches(documents, settings)
    for fault in faults:
        yield _failure(str(fault).replace(local, path))


def _failure(message: str) -> Any:
    beam.metrics.Metrics.counter("chemextract", _FAILURES).inc()
    return beam.pvalue.TaggedOutput(_FAILURES, message)


@contextlib.contextmanager
def _local_copy(path: str) -> Iterator[str]:
    if not FileSystems.get_scheme(path):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        # The readers go by the name, too.
        copy = Path(folder, os.path.basename(path))
        remote = FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)
        with remote, copy.open("wb") as stream:
            shutil.copyfileobj(remote, stream)
        yield str(copy)


def _renamed(document: Document, local: str, path: str) -> Document:
    if document.meta.get("source") != local:
        return document
    return dataclasses.replace(document, meta={**document.meta, "source": path})


def _matches(patterns: Sequence[str]) -> Iterator[str]:
    for pattern in patterns:
        if FileSystems.get_scheme(pattern):
            paths = [file.path for file in FileSystems.match([pattern])[0].metadata_list]
        else:
            paths = [file.path for file in list_inputs([pattern], lambda _: None) if file.identity]
        if not paths:
            raise UsageError(f"{pattern}: no file matches; check the path.")
        yield from paths


def _json_line(document: Document) -> bytes:
    return jsonl.encode(document).rstrip(b"\n")


def _failure_line(message: str) -> str:
    return json.dumps({"error": message})
