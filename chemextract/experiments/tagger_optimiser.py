"""The optimisers and learning-rate schedules of tagger training."""

import jax
import optax
from ml_collections import ConfigDict

_WARM_UP = 0.02
_SGD_DECAY = 0.05


def make_optimiser(config: ConfigDict) -> optax.GradientTransformation:
    """The direction of an update; the step multiplies it by `learning_rate`."""
    decay = optax.add_decayed_weights(config.weight_decay)
    if config.optimiser == "sgd":
        return decay
    adam = optax.scale_by_adam(b2=0.99, eps=1e-6)
    if config.optimiser == "adamw":
        return optax.chain(adam, decay)
    # The LSTMs' matrices, one for each direction, get orthogonal updates as large as Adam's.
    axes = optax.contrib.MuonDimensionNumbers(reduction_axis=1, output_axis=2)
    muon = optax.chain(
        optax.contrib.scale_by_muon(
            ns_steps=4,
            beta=0.9,
            weight_dimension_numbers=lambda tree: jax.tree.map(lambda _: axes, tree),
        ),
        optax.stateless_with_tree_map(lambda update, _: 0.2 * max(update.shape) ** 0.5 * update),
    )
    by_kind = optax.partition(
        {"muon": muon, "adam": adam},
        lambda weights: {
            name: "muon" if name.endswith(("_input", "_recurrent")) else "adam" for name in weights
        },
    )
    return optax.chain(by_kind, decay)


def learning_rate(config: ConfigDict, epochs_done: float) -> float:
    if config.optimiser == "sgd":
        return config.learning_rate / (1 + _SGD_DECAY * int(epochs_done))
    progress = epochs_done / config.epochs
    return config.learning_rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
