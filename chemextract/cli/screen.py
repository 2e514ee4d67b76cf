"""Lists the documents that mention watched products, the likeliest reports of harm first.

usage: chemextract screen FILE|DIR|- ... --products=products.csv [--output=week.xlsx] [--flag=...]

Without --output, the table goes to standard output as CSV.
"""

from pathlib import Path

from absl import flags

from chemextract.cli import reading
from chemextract.errors import UsageError
from chemextract.jobs.overlooked import with_overlooked
from chemextract.jobs.screen import WEAKEST_RELATION, model_thresholds, screen
from chemextract.jobs.screen_files import choose_writer
from chemextract.jobs.structures import index_model
from chemextract.jobs.watchlist import Watchlist
from chemextract.lexicon.user import UserLexicon

_NAMED_IN_MESSAGE = 8


def define_flags() -> None:
    flags.DEFINE_string("output", None, "A .xlsx, .csv, .tsv or .html file.", short_name="o")
    flags.DEFINE_multi_string(
        "products",
        [],
        "The watched products: a table of name, and if known ingredient, synonyms and id.",
    )
    reading.define_flags()


def run(args: list[str]) -> int:
    output, threshold = flags.FLAGS.output, flags.FLAGS.relation_threshold
    path = Path(output).expanduser() if output and output != "-" else None
    write = choose_writer(path)
    lists = [Path(name).expanduser() for name in flags.FLAGS.products]
    if not lists:
        raise UsageError("name the products to watch with --products=FILE, one name a row.")
    if not 0 <= (threshold or 0) <= 1:
        raise UsageError(f"relation_threshold is {threshold}; give a value from 0 to 1.")
    with reading.extraction(
        args,
        [path] if path else [],
        extra_lexicons=lists,
        relation_threshold=min(WEAKEST_RELATION, 1 if threshold is None else threshold),
    ) as job:
        watchlist = Watchlist(UserLexicon.load(lists), index_model(job.extractor))
        threshold_of = model_thresholds(job.extractor) if threshold is None else lambda _: threshold
        documents = with_overlooked(job, watchlist, job.extractor.settings)
        write(screen(documents, watchlist, threshold_of), job.progress.faults, path)
        # The index has no Japanese names, so for those this would be no news.
        unknown = [item.name for item in watchlist.products if not item.ids and item.name.isascii()]
        if unknown:
            more = len(unknown) - _NAMED_IN_MESSAGE
            job.progress.say(
                "not in the index, so found only under the names that you listed: "
                f"{'; '.join(unknown[:_NAMED_IN_MESSAGE])}{f' and {more:,} more' * (more > 0)}. "
                "Add their ingredients in a column named ingredient."
            )
    return job.status
