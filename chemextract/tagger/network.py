"""The Linen model: form embeddings, a BiLSTM over units, and the scores of each head's tags.

Its three stages are methods of their own, since prediction runs the first once for each distinct
form, the second once for each distinct input, and only the third for every unit.
"""

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float, Int

from chemextract.tagger import tags
from chemextract.tagger.encoding import flag_count
from chemextract.tagger.forms import CLASS_SLOTS, FormBatch
from chemextract.tagger.lstm import lstm
from chemextract.tagger.spec import Sizes, Spec

Shapes = tuple[tuple[str, tuple[int, ...]], ...]


def form_width(spec: Spec) -> int:
    sizes = spec.sizes
    vector = spec.vectors.width if spec.vectors else 0
    return sizes.unit + sizes.word + sizes.word_class + vector + sizes.character_lstm


def weight_shapes(spec: Spec) -> Shapes:
    """A dense layer's last row is its bias."""
    sizes = spec.sizes
    shapes = {
        "unit_embedding": (len(spec.units) + 1, sizes.unit),
        "word_embedding": (len(spec.words) + 1, sizes.word),
        "class_embedding": (CLASS_SLOTS, sizes.word_class),
        "character_embedding": (len(spec.characters) + 1, sizes.character),
        "blend": (sizes.lstm + 1, sizes.blend),
        "emissions": (sizes.lstm + sizes.blend + 1, len(spec.heads), tags.COUNT),
        "subtypes": (sizes.lstm + sizes.blend + 1, len(spec.subtypes)),
        "transitions": (tags.COUNT, tags.COUNT, len(spec.heads)),
    }
    lstms = {"character": (sizes.character, sizes.character_lstm)}
    for layer in range(sizes.layers):
        inputs = sizes.lstm if layer else form_width(spec) + flag_count(spec)
        lstms[f"layer{layer}"] = (inputs, sizes.lstm)
    for name, (inputs, both) in lstms.items():
        shapes[f"{name}_input"] = (2, inputs + 1, 2 * both)
        shapes[f"{name}_recurrent"] = (2, both // 2, 2 * both)
    return tuple((name, shape) for name, shape in shapes.items() if all(shape))


def _initial(key: Array, name: str, shape: tuple[int, ...]) -> Array:
    if name in ("transitions", "emissions", "subtypes"):
        return jnp.zeros(shape)
    spread = 0.3 if name.endswith("embedding") else shape[-2] ** -0.5
    return spread * jax.random.uniform(key, shape, minval=-1, maxval=1)


def _dense(inputs: Array, weights: Array) -> Array:
    """The bias costs one more pass over the narrower side: the output, or else the input."""
    flat = inputs.reshape(-1, inputs.shape[-1])
    if weights.shape[1] < len(weights):
        outputs = flat @ weights[:-1] + weights[-1:]
    else:
        outputs = jnp.concatenate([flat, jnp.ones_like(flat[:, :1])], axis=1) @ weights
    return outputs.reshape(*inputs.shape[:-1], -1)


class Network(nn.Module):
    sizes: Sizes
    shapes: Shapes
    flags: int
    input_dropout: float = 0.0
    output_dropout: float = 0.0

    @classmethod
    def of(cls, spec: Spec, input_dropout: float = 0.0, output_dropout: float = 0.0) -> "Network":
        return cls(spec.sizes, weight_shapes(spec), flag_count(spec), input_dropout, output_dropout)

    def setup(self) -> None:
        self.weights = {name: self.param(name, _initial, name, s) for name, s in self.shapes}

    def __call__(
        self,
        table: FormBatch,
        forms: Int[Array, "time rows"],
        flags: Int[Array, "time rows"],
        mask: Bool[Array, "time rows"],
    ) -> tuple[Float[Array, "time tags heads rows"], Float[Array, "time rows subtypes"]]:
        embedded = self._drop(self.embed(table)[forms], self.input_dropout)
        return self.score(self.project(embedded, flags), mask)

    def embed(self, table: FormBatch) -> Float[Array, "forms width"]:
        """Each form's embeddings, joined to the final states of a BiLSTM over its characters."""
        names = ("unit_embedding", "word_embedding", "class_embedding")
        parts = [self.weights[n][table.ids[:, i]] for i, n in enumerate(names) if n in self.weights]
        characters = self.weights["character_embedding"][table.characters]
        projected = self._project("character", characters)
        forward, backward = self._recur("character", projected, table.characters >= 0)
        last = forward.reshape(-1, forward.shape[-1])[table.edges[:, 1]]
        first = backward.reshape(-1, backward.shape[-1])[table.edges[:, 0]]
        return jnp.concatenate([*parts, table.vectors, last, first], axis=-1)

    def project(
        self, embedded: Float[Array, "*units width"], flags: Int[Array, "*units"]
    ) -> list[Float[Array, "*units gates"]]:
        """The first layer's input product, for each direction."""
        places = np.arange(self.flags).reshape((1,) * flags.ndim + (-1,))
        # Doubled, to weigh as much as the many embedding columns from the start.
        bits = 2.0 * (flags[..., None] >> places & 1)
        return self._project("layer0", jnp.concatenate([embedded, bits], axis=-1))

    def score(
        self, projected: list[Float[Array, "time rows gates"]], mask: Bool[Array, "time rows"]
    ) -> tuple[Float[Array, "time tags heads rows"], Float[Array, "time rows subtypes"]]:
        """Emissions and subtype logits."""
        states = jnp.concatenate(self._recur("layer0", projected, mask), axis=-1)
        for name in (f"layer{layer}" for layer in range(1, self.sizes.layers)):
            projected = self._project(name, self._drop(states, self.output_dropout))
            states += jnp.concatenate(self._recur(name, projected, mask), axis=-1)
        states = self._drop(states, self.output_dropout)
        if self.sizes.blend:
            blend = jax.nn.relu(_dense(states, self.weights["blend"]))
            states = jnp.concatenate([states, blend], axis=-1)
        inputs, heads, _ = self.weights["emissions"].shape
        outputs = [self.weights[n] for n in ("emissions", "subtypes") if n in self.weights]
        scores = _dense(states, jnp.concatenate([w.reshape(inputs, -1) for w in outputs], axis=1))
        emissions, subtypes = jnp.split(scores, [heads * tags.COUNT], axis=-1)
        return emissions.reshape(*mask.shape, heads, tags.COUNT).transpose(0, 3, 2, 1), subtypes

    def _project(self, name: str, inputs: Array) -> list[Array]:
        return [_dense(inputs, weights) for weights in self.weights[f"{name}_input"]]

    def _recur(self, name: str, projected: list[Array], mask: Array) -> list[Array]:
        kernels = self.weights[f"{name}_recurrent"]
        return [lstm(projected[i], kernels[i], mask, reverse=bool(i)) for i in range(2)]

    def _drop(self, values: Array, rate: float) -> Array:
        """Dropout that spends 8 random bits on a value, not 32: on a CPU they are dear."""
        if not rate:
            return values
        width = values.shape[-1]
        bits = jax.random.bits(self.make_rng("dropout"), (*values.shape[:-1], -(-width // 4)))
        noise = jax.lax.bitcast_convert_type(bits, jnp.uint8).reshape(*values.shape[:-1], -1)
        level = round(rate * 256)
        return jnp.where(noise[..., :width] >= level, values * (256 / (256 - level)), 0)
