"""The subword BiLSTM-CRF at the paper's size, on CHEMDNER's training split.

chemextract train --config=configs/tagger.py:bpe-dict-32k --workdir=runs/bpe-dict-32k

A row may end in `-joint` (words as further input) and then in `-paper` (SGD for 200 epochs).
chemextract/experiments/tagger_config.py explains every setting.
"""

from ml_collections import ConfigDict

from chemextract.experiments.tagger_config import default_config


def get_config(row: str = "runs") -> ConfigDict:
    return default_config(row)
