"""Learns the vocabulary of one row of the subword study.

chemextract segment --config=configs/subwords.py:bpe-dict-32k --workdir=runs/dict superoxide
"""

from ml_collections import ConfigDict

from chemextract.experiments.subword_config import segment_config


def get_config(row: str = "bpe-dict-32k") -> ConfigDict:
    return segment_config(row)
