"""The recipe of the shipped English relation model. It needs the English lexicon part.

chemextract train --config=configs/en_relations.py --workdir=DIR
"""

from ml_collections import ConfigDict

from chemextract.experiments.relation_config import default_config


def get_config() -> ConfigDict:
    config = default_config("document")
    config.language = "en"
    config.train = "bc5cdr:train,bc5cdr:extra,phaedra:train,phaedra:dev,phee,en-notes"
    config.dev = "bc5cdr:held,en-notes:dev"
    config.mesh_hierarchy = True
    config.uses = ConfigDict(
        {
            "bc5cdr": {"judge": 2.0},
            "phaedra": {"across_sentences": False, "linked": 0.5},
            "phee": {"wording": 0.5, "judge": 0.1, "linked": 1.0, "excerpts": True},
            # The notes draw their names at random, so that only their wording teaches.
            "en-notes": {"wording": 0.5, "names": 0.0, "judge": 0.15, "linked": 0.7},
        }
    )
    config.threshold = 0.38
    return config
