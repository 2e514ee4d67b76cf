"""The tagger of the shipped English model. launch/rebuild_en.sh runs it, after making the vectors.

chemextract train --config=configs/en.py --config.vectors=runs/vectors.npz --workdir=runs/en
"""

from ml_collections import ConfigDict

from chemextract.experiments.tagger_config import default_config


def get_config() -> ConfigDict:
    config = default_config("runs")
    config.language = "en"
    config.train = (
        "chemdner:train,chemdner:extra,drugprot,bc5cdr:train,bc5cdr:extra,nlm-chem:train,"
        "ncbi-disease:train,ncbi-disease:dev,ncbi-disease:test,phaedra:train,en-notes"
    )
    config.dev = "chemdner:held,bc5cdr:held,nlm-chem:held,phaedra:dev"
    # Corpora draw the line around a name differently, so each set of rules has a head of its own.
    config.labels = (
        ("chemdner", "Chemical", "Chemical"),
        ("drugprot", "Chemical", "Chemical"),
        *(("drugprot", gene, "Gene") for gene in ("GENE", "GENE-Y", "GENE-N")),
        ("nlm-chem", "Chemical", "Chemical"),
        ("bc5cdr", "Chemical", "MeshChemical"),
        ("bc5cdr", "Disease", "Disease"),
        *(
            ("ncbi-disease", kind, "NcbiDisease")
            for kind in ("SpecificDisease", "DiseaseClass", "Modifier", "CompositeMention")
        ),
        ("phaedra", "Pharmacological_substance", "Medicine"),
        ("phaedra", "Disorder", "Disorder"),
        ("en-notes", "Drug", "Medicine"),
        ("en-notes", "Disease", "Disease"),
    )
    config.head_types = (
        ("MeshChemical", "Drug"),
        ("Medicine", "Drug"),
        ("Gene", ""),
        ("NcbiDisease", ""),
        ("Disorder", ""),
    )
    config.fallback_heads = ("MeshChemical", "Medicine")
    config.subtypes = True
    config.repeats = (("bc5cdr", 2.0), ("drugprot", 0.7), ("en-notes", 0.15))

    config.sizes.update(unit=32, character=31, character_lstm=64, lstm=256, blend=64)
    config.min_count = 4
    config.vectors = "runs/vectors.npz"
    config.name_lists = ("chemical", "drug", "protein", "disease")

    config.epochs = 18
    config.optimiser = "muon"
    config.weight_decay = 0.05
    config.learning_rate = 0.005
    config.input_dropout = 0.3
    config.output_dropout = 0.35
    config.unknown_weight = 8.0
    config.empty_rate = 0.5
    config.swaps = (("Medicine", "drug"), ("Disease", "disease"))
    config.swap_rate = 0.15
    config.threshold = 0.45
    config.document_evidence = True
    return config
