"""Drug and adverse-effect relations by the method of Miura et al. (2011).

chemextract crossval --config=configs/relations.py:ab-path2 --config.corpus=PATH --workdir=DIR
chemextract train --config=configs/relations.py:ab-path2 --config.train=PATH --workdir=DIR

Variants: basic, s-path, ab-path and ab-path2 are the paper's; arguments adds each mention's verb
and role; names is a control without paths; document is the shipped models' parser-free method.
"""

from ml_collections import ConfigDict

from chemextract.experiments.relation_config import default_config


def get_config(variant: str = "ab-path2") -> ConfigDict:
    return default_config(variant)
