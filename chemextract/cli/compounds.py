"""Lists each distinct compound in the input, with its structure and where it is mentioned.

usage: chemextract compounds FILE|DIR|- ... [--output=compounds.xlsx] [--flag=value ...]

Without --output, the table goes to standard output as CSV.
"""

from pathlib import Path

from absl import flags

from chemextract.cli import reading
from chemextract.jobs.compound_files import choose_writer
from chemextract.jobs.compounds import find_compounds
from chemextract.jobs.structures import index_model
from chemextract.linking.structures import StructureFinder


def define_flags() -> None:
    flags.DEFINE_string(
        "output", None, "A .xlsx, .csv, .tsv, .jsonl, .sdf or .html file.", short_name="o"
    )
    flags.DEFINE_boolean(
        "opsin",
        None,
        "Whether OPSIN, which needs Java, converts the systematic names that the index lacks. "
        "Without this flag, it does if the extra 'structures' is installed.",
    )
    reading.define_flags()


def run(args: list[str]) -> int:
    output = flags.FLAGS.output
    path = Path(output).expanduser() if output and output != "-" else None
    write = choose_writer(path)
    with reading.extraction(args, [path] if path else [], ("mentions", "links")) as job:
        # Loaded first, so that a missing Java shows before the long part of the work.
        finder = StructureFinder.load(index_model(job.extractor), flags.FLAGS.opsin)
        compounds = find_compounds(job, finder.find)
        write(compounds, path)
        left_out = sum(compound.structure is None for compound in compounds)
        if left_out and path and path.suffix.lower() == ".sdf":
            job.progress.say(
                f"{path} leaves out the {left_out:,} of {len(compounds):,} rows that have no "
                "structure; the other formats list them."
            )
    return job.status
