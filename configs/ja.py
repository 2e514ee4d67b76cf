"""The shipped Japanese tagger. `launch/rebuild_ja.sh` prepares its folder and then runs:

chemextract train --config=configs/ja.py --workdir=build/ja/tagger
"""

from ml_collections import ConfigDict

from chemextract.experiments.tagger_config import default_config


def get_config(prepared: str = "build/ja") -> ConfigDict:
    config = default_config("runs")
    config.language = "ja"
    config.train = f"{prepared}/reports.jsonl,ja-notes"
    config.dev = ""
    config.vectors = f"{prepared}/vectors.npz"
    config.name_lists = (f"{prepared}/drugs.txt", f"{prepared}/diseases.txt")
    config.swaps = (
        ("Drug", f"{prepared}/swapped_drugs.txt"),
        ("Disease", f"{prepared}/swapped_diseases.txt"),
    )
    config.sizes.update(unit=32, word_class=16, character=40, character_lstm=80, lstm=160, blend=64)
    config.swap_rate = 0.25
    # About 32 passes over the small corpus, in a few long epochs.
    config.epochs = 8
    config.min_batches = 190
    # The CRF is too sure of itself on so little data.
    config.threshold = 0.8
    config.batch_rows = 16
    config.row_length = 96
    return config
