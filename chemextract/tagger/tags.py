"""BIOES tags, and the CRF scores that allow only legal paths through them."""

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float

from chemextract.tagger.crf import FORBIDDEN, Emissions, Transitions, posterior

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
COUNT = 5

# A tag that leaves a mention open must be followed by one that continues it, and no other may be.
_LEGAL = np.isin(range(COUNT), (BEGIN, INSIDE))[:, None] == np.isin(range(COUNT), (INSIDE, END))


def constrain(
    emissions: Float[Array, "time tags heads rows"],
    transitions: Float[Array, "tags tags heads"],
    mask: Bool[Array, "time #heads rows"],
) -> tuple[Float[Array, "time tags heads rows"], Float[Array, "tags tags heads 1"]]:
    """Forbids illegal transitions, and any tag but OUTSIDE in a gap.

    A gap thereby separates the sentences of a row as surely as the row's own ends do.
    """
    gap = np.where(np.arange(COUNT) == OUTSIDE, 0, FORBIDDEN).astype(np.float32)
    # Staying outside is free, so that padding adds nothing to a score.
    free = transitions.at[OUTSIDE, OUTSIDE].set(0)
    return (
        jnp.where(mask[:, None], emissions, gap[None, :, None, None]),
        jnp.where(_LEGAL[:, :, None], free, FORBIDDEN)[..., None],
    )


def span_chances(emissions: Emissions, transitions: Transitions) -> Float[Array, "time *batch 4"]:
    """P(SINGLE), P(BEGIN), P(END | BEGIN before) and P(END | INSIDE before).

    The posterior is a Markov chain, so these four give the exact probability of any span.
    """
    marginals, conditionals = posterior(emissions, transitions)
    ends = [conditionals[:, before, END] for before in (BEGIN, INSIDE)]
    return jnp.stack([marginals[:, SINGLE], marginals[:, BEGIN], *ends], axis=-1)
