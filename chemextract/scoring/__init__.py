"""Scores of predicted documents against gold ones."""

from chemextract.scoring.alignment import align
from chemextract.scoring.counts import Score
from chemextract.scoring.mentions import (
    Mistake,
    keep_types,
    list_mistakes,
    mention_types,
    name_hashes,
    rename_types,
    score_by_type,
    score_documents,
    score_mentions,
    score_unseen,
)
from chemextract.scoring.pairs import (
    score_concept_relations,
    score_links,
    score_relations,
    score_relations_by_distance,
)
from chemextract.scoring.statistics import (
    Comparison,
    calibration_error,
    mention_calibration_error,
    paired_bootstrap,
)

__all__ = [
    "Comparison",
    "Mistake",
    "Score",
    "align",
    "calibration_error",
    "keep_types",
    "list_mistakes",
    "mention_calibration_error",
    "mention_types",
    "name_hashes",
    "paired_bootstrap",
    "rename_types",
    "score_by_type",
    "score_concept_relations",
    "score_documents",
    "score_links",
    "score_mentions",
    "score_relations",
    "score_relations_by_distance",
    "score_unseen",
]
