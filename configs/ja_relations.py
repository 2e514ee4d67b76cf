"""The Japanese relation models. `launch/rebuild_ja.sh` prepares their folder and then runs:

chemextract train --config=configs/ja_relations.py --workdir=build/ja/relations

The variant `ginza` (configs/ja_relations.py:ginza) is the paper's method on the same data: bunsetsu
paths and an SVM, with each mention's verb and role added and a reach of four sentences.
"""

from ml_collections import ConfigDict

from chemextract.experiments.japanese_relation_cues import JAPANESE_CUES
from chemextract.experiments.relation_config import default_config


def get_config(variant: str = "document") -> ConfigDict:
    config = default_config("arguments" if variant == "ginza" else variant)
    config.language = "ja"
    config.train = "ja-notes,build/ja/rated_reports.jsonl,keepha"
    if config.method == "pairs":
        config.max_distance = 4
        config.folds = 3
    else:
        config.cues = ConfigDict(JAPANESE_CUES)
        config.readers.stated.c = 0.3
        config.classifier = "logistic"
        # The only links that people labelled are few beside the notes'.
        config.uses = ConfigDict({"keepha": {"wording": 4.0, "judge": 4.0}})
        config.threshold = 0.4
    return config
