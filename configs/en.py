"""The tagger of the shipped English model, in three stages. launch/rebuild_en.sh runs them all.

chemextract train --config=configs/en.py:teacher --workdir=runs/en/teacher

`teacher` learns from the labelled corpora. `student` goes on from its weights, and also learns from
its labels on unlabelled text. `final` returns to the labelled corpora, with many more drug names.
"""

from ml_collections import ConfigDict

from chemextract.experiments.tagger_config import default_config

LABELLED = (
    "chemdner:train,chemdner:extra,drugprot,bc5cdr:train,bc5cdr:extra,nlm-chem:train,"
    "ncbi-disease:train,ncbi-disease:dev,ncbi-disease:test,phaedra:train,en-notes"
)
TAUGHT = "runs/en/taught.jsonl"

# Corpora draw the line around a name differently, so each set of rules has a head of its own.
LABELS = (
    *((corpus, "Chemical", "Chemical") for corpus in ("chemdner", "drugprot", "nlm-chem")),
    *(("drugprot", gene, "Gene") for gene in ("GENE", "GENE-Y", "GENE-N")),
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

# Medicines that the chemical corpora leave unlabelled: biologicals, and classes of drugs.
OTHER_MEDICINES = r"""(?xi) \b(?:
    [a-z]{3,}(?:mab|nercept|tacept|bercept|facept|parin|grastim|mostim|plase|glutide|senatide)
  | heparins? | (?:strepto|uro)kinase | (?:l-)?asparaginase | anakinra | exenatide
  | (?:darb)?epoetin(?:\ al(?:f|ph)a|\ beta)? | peginterferon(?:\ al(?:f|ph)a-2[ab])?
  | botulinum\ toxin(?:\ type)?(?-i:\ [AB])? | insulin\ (?:glargine|lispro|aspart|detemir|degludec)
  | (?:(?:influenza|hepatitis\ B|measles|MMR|BCG|HPV|pneumococcal|rotavirus)\ )?vaccines?
  | anti(?:biotic|depressant|psychotic|coagulant|convulsant|histamine)s | (?-i:NSAIDs?|SSRIs?)
  | statins | opioids | diuretics | corticosteroids | oral\ contraceptives? | ACE\ inhibitors?
)\b"""
PROTEINS_AS_MEDICINES = r"""(?xi) \b(?:
    interferon[\ -](?:al(?:f|ph)a|beta)(?:[\ -]?[12][ab])?
  | insulin(?=\ (?:therapy|treatment|injection|infusion|dose|overdose))
)\b"""


def get_config(stage: str = "final") -> ConfigDict:
    config = default_config("runs")
    config.language = "en"
    config.train = LABELLED
    config.dev = "chemdner:held,bc5cdr:held,nlm-chem:held,phaedra:dev"
    config.labels = LABELS
    config.repeats = (("bc5cdr", 2.0), ("drugprot", 0.7), ("en-notes", 0.15), (TAUGHT, 0.12))
    config.subtypes = True
    helping = (("Gene", ""), ("NcbiDisease", ""), ("Disorder", ""))
    config.head_types = (("MeshChemical", "Drug"), ("Medicine", "Drug"), *helping)
    config.fallback_heads = ("MeshChemical", "Medicine")

    config.sizes.update(unit=32, character=31, character_lstm=64, lstm=256, blend=64)
    config.min_count = 4
    config.vectors = "runs/en/vectors.npz"
    config.name_lists = ("chemical", "drug", "protein", "disease")

    config.update(epochs=18, optimiser="muon", learning_rate=0.005, weight_decay=0.05)
    config.update(input_dropout=0.3, output_dropout=0.35, unknown_weight=8.0, empty_rate=0.5)
    config.update(swaps=(("Medicine", "drug"), ("Disease", "disease")), swap_rate=0.15)
    config.update(threshold=0.45, document_evidence=True)
    if stage == "teacher":
        return config

    config.update(init_from="runs/en/teacher", train=f"{LABELLED},{TAUGHT}", min_count=25)
    config.update(epochs=12, learning_rate=0.004, input_dropout=0.35, output_dropout=0.4)
    config.dev = "chemdner:held,bc5cdr:held,phaedra:dev"
    # Taught on case reports alone, `Medicine` takes any protein in a research paper for a drug.
    # So it now learns chemicals and medicines from every corpus; what `Chemical` leaves is a Drug.
    research = ("chemdner", "drugprot", "bc5cdr", TAUGHT)
    config.labels = (
        *(entry for entry in LABELS if entry[2] != "MeshChemical"),
        *((TAUGHT, label, label) for label in ("Chemical", "Disease")),
        *((corpus, label, "Medicine") for corpus in research for label in ("Chemical", "Other")),
    )
    config.patterns = (("Other", OTHER_MEDICINES),)
    if stage == "student":
        return config
    if stage != "final":
        raise ValueError("the stages are teacher, student and final")

    config.update(init_from="runs/en/student", train=LABELLED, epochs=3, learning_rate=0.0012)
    config.repeats = (("bc5cdr", 1.5), ("drugprot", 0.5), ("en-notes", 0.3))
    config.patterns += (("Other", PROTEINS_AS_MEDICINES),)
    config.swaps = (("Medicine", "drug"), ("Medicine", "drug&protein"))
    config.update(swap_rate=1.0, swap_capitals=0.3)
    return config
