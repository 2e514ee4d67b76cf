"""The default settings for training and cross-validating relation models."""

import dataclasses

from ml_collections import ConfigDict

from chemextract import svm
from chemextract.errors import UsageError
from chemextract.relations.features import FEATURE_SETS

VARIANTS = (*FEATURE_SETS, "document")


def default_config(variant: str = "ab-path2") -> ConfigDict:
    """The paper's method with one of its feature sets, or the shipped models' ("document")."""
    if variant not in VARIANTS:
        raise UsageError(f"{variant}: no such variant; choose one of {', '.join(VARIANTS)}.")
    config = ConfigDict()
    config.task = "relations"
    # Names or paths, joined by commas. `crossval` reads `corpus`; so does `train` without `train`.
    config.corpus = "bc5cdr:train,bc5cdr:dev"
    config.train = ""
    config.dev = ""
    config.data_dir = ""
    # "en", "ja", or "auto" to go by the corpus's script.
    config.language = "auto"
    # The corpus's own types. Chemical, Drug, Disease and AdverseEffect always count.
    config.labels = ConfigDict()
    config.labels.drug = ("DRUG", "Pharmacological_substance")
    config.labels.effect = ("DISORDER", "Disorder")
    config.labels.relation = ("CID", "CAUSED", "Adverse_effect")
    config.folds = 5
    config.seed = 0
    config.svm = ConfigDict(dataclasses.asdict(svm.Settings()))
    del config.svm.probabilities
    config.logistic = ConfigDict({"c": 0.1, "steps": 100})
    return _for_documents(config) if variant == "document" else _for_pairs(config, variant)


def _for_pairs(config: ConfigDict, features: str) -> ConfigDict:
    config.method = "pairs"
    config.features = features
    # In sentences; -1 is any distance.
    config.max_distance = 1
    # A spaCy pipeline; by default GiNZA for Japanese and en_core_web_sm for English.
    config.parser = ""
    # A folder that several runs can share; by default `parses` in the workdir.
    config.parse_cache = ""
    # "svm" or "logistic".
    config.classifier = "svm"
    return config


def _for_documents(config: ConfigDict) -> ConfigDict:
    config.method = "document"
    # Class names with their words, separated by spaces; by default the package's own.
    config.cues = ConfigDict()
    # By a corpus's name, the fields of `relation_stacking.Use` that differ from their defaults.
    config.uses = ConfigDict()
    # The model whose lexicon links the corpora that ask for it in `uses`.
    config.linker = "en"
    # Whether to learn from MeSH's tree, which must then be in the data folder.
    config.mesh_hierarchy = False
    config.readers = ConfigDict(
        {
            "stated": {"c": 0.1, "steps": 40, "min_count": 2},
            "implied": {"c": 0.02, "steps": 30, "min_count": 3},
            "identity": {"c": 0.1, "steps": 30},
            "pairing": {"c": 0.3, "steps": 30},
        }
    )
    # The judge: "network", or "logistic" where there are few labels.
    config.classifier = "network"
    config.network = ConfigDict(
        {"members": 8, "width": 32, "epochs": 10, "decay": 0.1, "dropout": 0.1, "seed": 0}
    )
    config.threshold = 0.5
    return config
