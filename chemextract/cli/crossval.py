"""Cross-validates a relation classifier on a labelled corpus, and writes results.json.

chemextract crossval --config=configs/relations.py:ab-path2 --config.corpus=PATH --workdir=DIR

Variants: basic, s-path, ab-path, ab-path2, arguments, names. The same --workdir resumes.
"""

from chemextract.cli import config_flag
from chemextract.errors import UsageError


def define_flags() -> None:
    config_flag.define_flags()


def run(args: list[str]) -> int:
    if args:
        raise UsageError(f"{args[0]}: name the corpus with a flag: --config.corpus={args[0]}")
    from chemextract.experiments.crossval import crossval
    from chemextract.experiments.relation_config import default_config

    results = crossval(
        config_flag.load_config({"relations": default_config}), config_flag.workdir()
    )
    print(f"{'':20}{'pairs':>8}{'related':>9}{'precision':>11}{'recall':>8}{'F':>8}{'spread':>8}")
    for name, row in {"all": results, **results["by_distance"]}.items():
        print(
            f"{name:20}{row['pairs']:8}{row['positives']:9}{row['precision']:11.4f}"
            f"{row['recall']:8.4f}{row['f1']:8.4f}{row['spread']['f1']:8.4f}"
        )
    return 0
