"""The rows of the subword study by name, and learning the segmenter of one."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ml_collections import ConfigDict

from chemextract import subwords
from chemextract.document import Document
from chemextract.errors import InputError, UsageError
from chemextract.experiments.corpora import data_path
from chemextract.formats.source import open_source
from chemextract.lexicon import sources
from chemextract.subwords import LEARNED, RULES
from chemextract.subwords.dictionary import with_symbols


def subword_config(row: str = "runs") -> ConfigDict:
    """`config.subwords` for a row such as "symbol", "bpe-dict-32k" or "sp-chem6k"."""
    sized = re.fullmatch(rf"({'|'.join(LEARNED)})-?(\d+)(k?)", row)
    if not sized and row not in RULES:
        raise UsageError(
            f"there is no row {row!r}; choose from {', '.join(RULES)}, "
            f"or one of {', '.join(LEARNED)} with a size, as in bpe-dict-32k."
        )
    config = ConfigDict()
    # One of RULES or LEARNED, or the name of a plug-in.
    config.method = sized[1] if sized else row
    # Entries in the vocabulary, single characters included.
    config.size = int(sized[2]) * (1000 if sized[3] else 1) if sized else 0
    # One of RULES. It cuts first, and no learned unit crosses its cuts.
    config.pre_tokenizer = "symbol"
    # The dictionary of bpe-dict, one name a line. Empty: PubChem and ChEBI from the data folder.
    config.lexicon = ""
    # Any Hugging Face tokenizer.json, used as it is instead of learning one.
    config.path = ""
    return config


def segment_config(row: str = "bpe-dict-32k") -> ConfigDict:
    """The config of `chemextract segment`."""
    config = ConfigDict()
    config.subwords = subword_config(row)
    # Corpora to learn from, by name or path, with commas between.
    config.train = "chemdner:train"
    config.data_dir = ""
    return config


def learn_segmenter(
    config: ConfigDict, documents: Sequence[Document], data_dir: str = ""
) -> subwords.Segmenter:
    """`subwords.learn` with the dictionary that `config` names, read only if the method asks."""
    return subwords.learn(config, documents, dictionary_names(config.lexicon, data_dir))


def dictionary_names(lexicon: str, data_dir: str = "") -> Iterator[str]:
    """The lines of the file `lexicon` as they stand, or else PubChem's and ChEBI's names."""
    if not lexicon:
        folder = data_path("lexicons", data_dir)
        yield from with_symbols(n for k in ("pubchem", "chebi") for n in sources.names(k, folder))
        return
    try:
        with open_source(Path(lexicon).expanduser()) as source:
            names = [name for _, line in source.lines() if (name := line.strip())]
    except InputError as error:
        raise UsageError(f"config.subwords.lexicon: {error}") from error
    if not names:
        raise UsageError(f"{lexicon}: this dictionary is empty; give one name a line.")
    yield from names
