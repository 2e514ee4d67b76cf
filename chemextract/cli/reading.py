"""The flags and the run that `extract`, `compounds` and `screen` share."""

import contextlib
import dataclasses
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from absl import flags

from chemextract import formats, pipeline
from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.runner import inputs
from chemextract.runner.cores import dedicate_process
from chemextract.runner.pool import Pool
from chemextract.runner.progress import Progress
from chemextract.runner.stream import Finish, extract_files, unchanged


def define_flags() -> None:
    flags.DEFINE_string(
        "from", None, f"The input format, if it is not recognised: {', '.join(formats.READERS)}."
    )
    flags.DEFINE_string("encoding", None, "The input's encoding, if it is not recognised: cp932.")
    flags.DEFINE_multi_string("text_column", [], "The column of a table that holds the text.")
    flags.DEFINE_multi_string(
        "model",
        [],
        "en, ja or a model's folder; a part that it lacks comes from the next, and then from the "
        "shipped model. Without this flag, each text's script picks the model.",
    )
    flags.DEFINE_multi_string(
        "lexicon",
        [],
        "Your own names to find and link: a table of name, and if known id, preferred name, type.",
    )
    flags.DEFINE_float("mention_threshold", None, "The lowest score of a mention to report.")
    flags.DEFINE_float("relation_threshold", None, "The lowest score of a relation to report.")
    flags.DEFINE_integer(
        "workers",
        None,
        "Processes to use at most. Without this flag, one a core as far as memory allows.",
        lower_bound=1,
    )


def load_extractor(
    steps: Iterable[str],
    extra_lexicons: Iterable[pipeline.StrPath] = (),
    relation_threshold: float | None = None,
) -> pipeline.Extractor:
    """The extractor that the flags describe. `relation_threshold` overrides its flag."""
    if relation_threshold is None:
        relation_threshold = flags.FLAGS.relation_threshold
    return pipeline.load(
        *flags.FLAGS.model,
        steps=[step for step in steps if step],
        lexicons=[*flags.FLAGS.lexicon, *extra_lexicons],
        mention_threshold=flags.FLAGS.mention_threshold,
        relation_threshold=relation_threshold,
    )


def chosen_reading() -> inputs.Reading:
    given = flags.FLAGS
    return inputs.Reading(given["from"].value, given.encoding, tuple(given.text_column))


class _NothingRead(Exception):
    """Stops a writer before it replaces an earlier output with an empty one."""


@dataclasses.dataclass(frozen=True)
class Run:
    """Iterate it once for the extracted documents, in order; then return its `status`."""

    pool: Pool
    files: Sequence[inputs.InputFile]
    reading: inputs.Reading
    progress: Progress

    @property
    def extractor(self) -> pipeline.Extractor:
        return self.pool.extractor

    @property
    def status(self) -> int:
        return 1 if self.progress.faults else 0

    def __iter__(self) -> Iterator[Document]:
        return self.map(unchanged)

    def map(self, finish: Finish) -> Iterator[Any]:
        """Applies a function to each document in the workers. It must be picklable."""
        yield from extract_files(self.pool, self.files, self.reading, self.progress, finish)
        if self.status and not self.progress.documents:
            raise _NothingRead


@contextlib.contextmanager
def extraction(
    args: Sequence[str],
    outputs: Iterable[Path] = (),
    steps: Iterable[str] = pipeline.STEPS,
    extra_lexicons: Iterable[pipeline.StrPath] = (),
    relation_threshold: float | None = None,
) -> Iterator[Run]:
    """Sets up the extraction that the flags describe, from the files and folders in `args`.

    None of `outputs` may be an input or a lexicon. If no document at all can be read,
    the block is left at the end of the iteration, and `status` is 1.
    """
    if not args:
        raise UsageError("name a file or folder to read, or - for standard input.")
    dedicate_process()
    outputs = list(outputs)
    extractor = load_extractor(steps, extra_lexicons, relation_threshold)
    # Results that scroll by in the terminal are progress enough.
    progress = Progress(hidden=not outputs and sys.stdout.isatty())
    files = inputs.list_inputs(args, progress.fault, skip=next(filter(Path.is_dir, outputs), None))
    inputs.refuse_overwriting(outputs, [*files, *extractor.settings.lexicons])
    progress.total_bytes = inputs.total_size(files)
    try:
        with Pool(extractor, flags.FLAGS.workers) as pool, contextlib.suppress(_NothingRead):
            yield Run(pool, files, chosen_reading(), progress)
            progress.finish()
    finally:
        progress.erase()
