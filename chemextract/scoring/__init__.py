"""Scores of predicted documents against gold ones."""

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

__all__ = [
    "Mistake",
    "Score",
    "keep_types",
    "list_mistakes",
    "mention_types",
    "name_hashes",
    "rename_types",
    "score_by_type",
    "score_documents",
    "score_mentions",
    "score_unseen",
]
