"""The public corpora by name.

A development set is also offered in two parts: `:held` is never trained on, so that settings can be
chosen there, and `:extra` is the rest.
"""

import os
from collections.abc import Callable
from pathlib import Path

from chemextract import formats
from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.experiments import english_notes, japanese_notes, phee

_PATHS = {
    "chemdner:train": "chemdner/training.abstracts.txt",
    "chemdner:dev": "chemdner/development.abstracts.txt",
    "chemdner:test": "chemdner/evaluation.abstracts.txt",
    "bc5cdr:train": "bc5cdr/CDR_TrainingSet.PubTator.txt",
    "bc5cdr:dev": "bc5cdr/CDR_DevelopmentSet.PubTator.txt",
    "bc5cdr:test": "bc5cdr/CDR_TestSet.PubTator.txt",
    "ncbi-disease:train": "ncbi-disease/NCBItrainset_corpus.txt",
    "ncbi-disease:dev": "ncbi-disease/NCBIdevelopset_corpus.txt",
    "ncbi-disease:test": "ncbi-disease/NCBItestset_corpus.txt",
    "phaedra:train": "phaedra/train",
    "phaedra:dev": "phaedra/dev",
    "phaedra:test": "phaedra/test",
    "drugprot": "drugprot/abstracts.tsv",
    "nlm-chem": "nlm-chem/articles.PubTator.txt",
    "patents": "patents/cemp.abstracts.txt",
    "unlabelled:abstracts": "unlabelled/abstracts.jsonl.gz",
    "unlabelled:patents": "unlabelled/patents.jsonl.gz",
    "keepha": "japanese/keepha",
    "medtxt-cr": "japanese/medtxt-cr/MedTxt-CR-JA-training.xml",
}

# The whole, and which of its articles belong to the part, by their rank in the file.
_PARTS: dict[str, tuple[str, Callable[[int], bool]]] = {
    "chemdner:held": ("chemdner:dev", lambda rank: rank % 5 == 0),
    "chemdner:extra": ("chemdner:dev", lambda rank: rank % 5 != 0),
    "bc5cdr:held": ("bc5cdr:dev", lambda rank: rank >= 350),
    "bc5cdr:extra": ("bc5cdr:dev", lambda rank: rank < 350),
    "nlm-chem:train": ("nlm-chem", lambda rank: rank % 9 in (0, 2, 5, 7)),
    "nlm-chem:held": ("nlm-chem", lambda rank: rank % 9 in (3, 8)),
    "nlm-chem:test": ("nlm-chem", lambda rank: rank % 9 in (1, 4, 6)),
}

# The project's own model-written notes.
_WRITTEN: dict[str, Callable[[], list[Document]]] = {
    "en-notes": english_notes.load_notes,
    "en-notes:dev": english_notes.load_development_notes,
    "ja-notes": japanese_notes.load_notes,
}


def data_path(relative: str, data_dir: str = "") -> Path:
    """A file or folder of the public data."""
    folder = data_dir or os.environ.get("CHEMEXTRACT_DATA")
    if not folder:
        raise UsageError(
            f"{relative}: the data folder is not known; set CHEMEXTRACT_DATA or "
            "--config.data_dir (docs/data.md), or give the path of your own corpus."
        )
    path = Path(folder).expanduser() / relative
    if not path.exists():
        raise UsageError(f"{path}: not found; docs/data.md says where it is published.")
    return path


def corpus_names(listed: str) -> list[str]:
    """The corpora in a comma-separated setting. A path that exists may itself hold a comma."""
    if os.path.exists(listed):
        return [listed]
    return [name.strip() for name in listed.split(",") if name.strip()]


def load_corpus(name_or_path: str, data_dir: str = "") -> list[Document]:
    """A public corpus by name, or any file or folder that the project can read."""
    if name_or_path in _PATHS and os.path.exists(name_or_path):
        raise UsageError(
            f"{name_or_path}: this names both a public corpus and a path here; "
            f"write ./{name_or_path} for the path, or run from another folder."
        )
    if name_or_path in _PARTS:
        whole, belongs = _PARTS[name_or_path]
        documents = load_corpus(whole, data_dir)
        ranks = {id_: rank for rank, id_ in enumerate(dict.fromkeys(d.id for d in documents))}
        return [document for document in documents if belongs(ranks[document.id])]
    if name_or_path in _WRITTEN:
        return list(_WRITTEN[name_or_path]())
    if name_or_path == "phee":
        return phee.load_phee(data_path("phee/sentences.jsonl", data_dir))
    if name_or_path in _PATHS:
        return list(formats.read(data_path(_PATHS[name_or_path], data_dir)))
    path = Path(name_or_path).expanduser()
    if not path.exists():
        raise UsageError(
            f"{name_or_path}: no such file or folder; give a corpus's path or one of: "
            f"{', '.join(sorted([*_PATHS, *_PARTS, *_WRITTEN, 'phee']))}."
        )
    return list(formats.read(path))
