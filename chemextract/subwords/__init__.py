"""Segmenters: the ways of cutting a word into the units that the tagger labels."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.subwords import plugins
from chemextract.subwords.plugins import register
from chemextract.subwords.rules import RULES, RuleSegmenter
from chemextract.subwords.segmenter import RECORD, Segmenter, recorded_kind, units

if TYPE_CHECKING:
    from ml_collections import ConfigDict

__all__ = ["LEARNED", "RULES", "Segmenter", "learn", "load", "register", "units"]

LEARNED = ("sp", "sp-chem", "bpe", "bpe-dict", "bpe-dict-char3", "bpe-pmi")


def learn(
    config: "ConfigDict", documents: Sequence[Document], dictionary: Iterable[str] | None = None
) -> Segmenter:
    """The segmenter that `config` (a tagger config's `subwords`) describes.

    Only BPE-DICT reads the names in `dictionary`.
    """
    if config.path:
        from chemextract.subwords.tokenizer import read_tokenizer

        return read_tokenizer(config.path)
    if config.method in RULES:
        return RuleSegmenter(config.method)
    if config.method in LEARNED:
        from chemextract.subwords.training import train_tokenizer

        return train_tokenizer(config, documents, dictionary)
    if plugin := plugins.find(config.method):
        return plugins.PluginSegmenter(config.method, plugin.learn(config, documents))
    raise UsageError(
        f"config.subwords.method: there is no segmenter {config.method!r}; "
        f"install its plug-in, or choose from {', '.join([*RULES, *LEARNED])}."
    )


def load(files: Mapping[str, bytes]) -> Segmenter:
    """The inverse of `Segmenter.files`."""
    kind = recorded_kind(files)
    if kind in RULES:
        return RuleSegmenter(kind)
    if kind == "tokenizer":
        from chemextract.subwords.tokenizer import FILE, TokenizerSegmenter

        return TokenizerSegmenter(files.get(FILE, b""))
    if plugin := plugins.find(kind):
        own = {name: data for name, data in files.items() if name != RECORD}
        return plugins.PluginSegmenter(kind, plugin.load(own))
    raise UsageError(
        f"{RECORD}: this model needs the segmenter plug-in {kind!r}; "
        "install the package that provides it, or call chemextract.subwords.register first."
    )
