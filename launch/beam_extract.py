"""Runs extraction as an Apache Beam job.

usage: python launch/beam_extract.py FILE|DIR|PATTERN ... --output=DIR [--flag=value ...]

The flags of `chemextract extract` apply, but for --to and --workers. Any other flag goes to Beam,
such as --runner=DataflowRunner.
"""

import sys

from absl import flags

from chemextract.cli import reading
from chemextract.errors import ChemextractError, UsageError
from chemextract.pipeline import STEPS


def main() -> int:
    flags.DEFINE_string("output", None, "The folder for the results and the failures.")
    flags.DEFINE_list("steps", list(STEPS), "The steps to run.")
    reading.define_flags()
    rest = flags.FLAGS(sys.argv, known_only=True)[1:]
    patterns = [arg for arg in rest if not arg.startswith("-")]
    if not patterns or not flags.FLAGS.output:
        raise UsageError(f"name the input and --output.\n{__doc__}")

    from chemextract.beam import job_options, run_job

    options = job_options([arg for arg in rest if arg.startswith("-")])
    extractor = reading.load_extractor(flags.FLAGS.steps)
    if failures := run_job(
        patterns, flags.FLAGS.output, extractor, reading.chosen_reading(), options
    ):
        print(f"chemextract: {failures} failed; see failures-*.jsonl.", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (ChemextractError, flags.Error) as error:
        print(f"chemextract: {error}", file=sys.stderr)
        sys.exit(2)
