"""What a corpus calls its drugs, its effects and the link between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chemextract.document import ADVERSE_EFFECT, CHEMICAL, DISEASE, DRUG, Document


@dataclass(frozen=True)
class Labels:
    """Mention and relation types by role. The package's own types always count."""

    drug: frozenset[str] = frozenset({CHEMICAL, DRUG})
    effect: frozenset[str] = frozenset({DISEASE})
    relation: frozenset[str] = frozenset({ADVERSE_EFFECT})

    @classmethod
    def from_names(cls, names: Mapping[str, str | Sequence[str]]) -> "Labels":
        """From lists of types or, as flags give them, types joined by commas."""

        def with_names(role: str, own: frozenset[str]) -> frozenset[str]:
            given = names[role]
            return own | set(
                map(str.strip, given.split(",") if isinstance(given, str) else given)
            ) - {""}

        return cls(**{role: with_names(role, own) for role, own in vars(cls()).items()})

    def to_names(self) -> dict[str, list[str]]:
        return {role: sorted(types) for role, types in vars(self).items()}


def mentions_of(document: Document, types: frozenset[str]) -> list[int]:
    """The indices of the mentions of these types in the order of the text, one for each span."""
    by_span = {
        (mention.start, mention.end): index
        for index, mention in reversed(list(enumerate(document.mentions)))
        if mention.type in types
    }
    return [by_span[span] for span in sorted(by_span)]


def are_related(document: Document, pairs: Sequence[tuple[int, int]], labels: Labels) -> list[bool]:
    """Whether each (drug, effect) pair of mention indices is labelled, itself or by its ids.

    Either direction of a label counts, since corpora differ in which end they name first.
    """
    mentions = document.mentions
    # By span, because event corpora repeat a mention for each event that it takes part in.
    spans = [(mention.start, mention.end) for mention in mentions]
    wanted = [relation for relation in document.relations if relation.type in labels.relation]
    linked = {(spans[relation.drug], spans[relation.effect]) for relation in wanted}
    linked |= {(effect, drug) for drug, effect in linked}
    concepts = {(r.drug, r.effect) for r in document.concept_relations if r.type in labels.relation}
    concepts |= {(effect, drug) for drug, effect in concepts}
    return [
        (spans[drug], spans[effect]) in linked
        or any((a, b) in concepts for a in mentions[drug].ids for b in mentions[effect].ids)
        for drug, effect in pairs
    ]
