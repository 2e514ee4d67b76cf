"""Trains a tagger or a relation model. Run it again with the same workdir to resume.

chemextract train --config=configs/tagger.py --config.learning_rate=0.002 --workdir=DIR
chemextract train --config.train=PATH --config.dev=PATH --workdir=DIR
chemextract train --config=relations --config.corpus=PATH --workdir=DIR
"""

from chemextract.cli import config_flag
from chemextract.errors import UsageError
from chemextract.experiments import relation_config, tagger_config


def define_flags() -> None:
    config_flag.define_flags()


def run(args: list[str]) -> int:
    if args:
        raise UsageError(f"{args[0]}: train takes flags only; name a corpus with --config.train=.")
    config = config_flag.load_config(
        {"tagger": tagger_config.default_config, "relations": relation_config.default_config}
    )
    workdir = config_flag.workdir()
    if config.get("task") == "tagger":
        from chemextract.experiments import tagger_training

        tagger_training.train(config, workdir)
    elif config.get("task") == "relations":
        from chemextract.experiments import relation_training

        relation_training.train(config, workdir)
    else:
        raise UsageError(
            "this config trains nothing; use configs/tagger.py or configs/relations.py."
        )
    return 0
