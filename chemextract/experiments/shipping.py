"""Copies a trained part into another model.

python -m chemextract.experiments.shipping WORKDIR PART MODEL
"""

import sys
from pathlib import Path

from chemextract import store


def copy_part(workdir: Path, part: str, model: Path) -> None:
    trained = store.open_model(workdir)
    files = {name: trained.read_bytes(part, name) for name in trained.parts[part]}
    store.save_part(model, part, trained.language, files)


if __name__ == "__main__":
    copy_part(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
