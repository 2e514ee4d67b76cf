"""The rows of the subword study, by name."""

import re

from ml_collections import ConfigDict

from chemextract.errors import UsageError
from chemextract.subwords import LEARNED, RULES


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
