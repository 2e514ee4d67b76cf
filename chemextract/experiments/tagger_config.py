"""The tagger's default settings."""

import dataclasses
import re

from ml_collections import ConfigDict

from chemextract.errors import UsageError
from chemextract.experiments.subword_config import subword_config
from chemextract.tagger.spec import Sizes


def default_config(row: str = "runs") -> ConfigDict:
    """The paper's model with a short Adam schedule.

    `row` names a segmenter. It may end in "-joint" for words as further input, and then in "-paper"
    for the paper's own schedule, dropout and Viterbi decoding.
    """
    paper, row = row.endswith("-paper"), row.removesuffix("-paper")
    joint, row = row.endswith("-joint"), row.removesuffix("-joint")
    config = ConfigDict()
    config.task = "tagger"
    config.seed = 1
    config.data_dir = ""
    # "en", "ja", or "auto" to go by the script of the training text.
    config.language = "auto"

    # Paths or names of corpora, separated by commas.
    config.train = "chemdner:train"
    # "auto" is the development split of a public corpus, or else every tenth training document.
    # Without any, the last epoch is kept.
    config.dev = "auto"
    # (corpus, label, head). A corpus listed here, by the start of its name, teaches only these
    # labels; any other corpus teaches each of its labels to the head of that name.
    config.labels = ()
    # (label, regular expression): in corpora for which `labels` lists that label, matches outside
    # the other mentions are mentions too.
    config.patterns = ()
    # (corpus, times): how often it is read in an epoch, if not once.
    config.repeats = ()
    # (head, type), for heads whose mentions have another type than their name; "" for none.
    config.head_types = ()
    # Heads whose mentions count only where no other head has one.
    config.fallback_heads = ()
    # Whether mentions' subtypes, such as CHEMDNER's classes, are learned too.
    config.subtypes = False
    # A model to fine-tune. It supplies the language, segmenter, sizes, vectors and name lists.
    config.init_from = ""

    config.subwords = subword_config(row)
    config.sizes = ConfigDict(dataclasses.asdict(Sizes(word=50 * joint)))
    # Units and words seen less often get no embedding of their own.
    config.min_count = 1
    # An .npz file of frozen word vectors.
    config.vectors = ""
    # Lists whose matches in the text are features: kinds of public lexicon ("chemical", "drug",
    # "protein", "disease"), or files with one name a line.
    config.name_lists = ()

    config.epochs = 12
    # A batch is this many rows of packed sentences: about 100 sentences of SYMBOL units.
    config.batch_rows = 24
    config.row_length = 128
    # A corpus too small for this many batches is repeated within each epoch.
    config.min_batches = 20
    # "adamw" and "muon" warm up and then fall linearly to zero; "sgd" divides by 1 + 0.05 * epoch.
    config.optimiser = "adamw"
    config.learning_rate = 0.01
    config.weight_decay = 0.05
    config.input_dropout = 0.25
    config.output_dropout = 0.5
    # A unit seen n times counts as unknown in a share a / (a + n) of batches.
    config.unknown_weight = 12.0
    # The share of sentences without a mention that an epoch reads.
    config.empty_rate = 1.0
    # The share of sentences whose match features an epoch hides.
    config.match_dropout = 0.1
    # (head, name list): an epoch adds `swap_rate` copies of each sentence with such a mention,
    # with names from the list.
    config.swaps = ()
    config.swap_rate = 0.2
    # The share of swapped names that get a capital letter, as brand names have.
    config.swap_capitals = 0.0

    # The least probability of a mention; 0 takes the mentions of the best path instead.
    config.threshold = 0.4
    # Fits the weights of document evidence on the development set, which also calibrates scores.
    config.document_evidence = False

    # For several hosts. Slurm and TPU VMs need only `enabled`.
    config.distributed = ConfigDict(
        {"enabled": False, "coordinator": "", "processes": 0, "process": 0}
    )

    if paper:
        config.update(optimiser="sgd", learning_rate=0.015, weight_decay=1e-8, epochs=200)
        config.update(input_dropout=0.5, unknown_weight=1.0, threshold=0.0)
    return config


def check_config(config: ConfigDict) -> None:
    """Refuses values that would fail late, or silently learn nothing."""
    sizes = config.sizes
    shares = ("input_dropout", "output_dropout", "match_dropout", "threshold")
    rules = [
        *((k, config[k] > 0, "above 0") for k in ("epochs", "batch_rows", "learning_rate")),
        *((k, config[k] >= 0, "0 or more") for k in ("seed", "unknown_weight", "empty_rate")),
        *((k, 0 <= config[k] <= 0.99, "from 0 to 0.99") for k in shares),
        *((f"sizes.{k}", sizes[k] >= 0, "0 or more") for k in sizes),
        *((f"sizes.{k}", sizes[k] > 0, "above 0") for k in ("character", "layers")),
        *(
            (f"sizes.{k}", sizes[k] > 0 and sizes[k] % 2 == 0, "even and above 0")
            for k in ("lstm", "character_lstm")
        ),
        *(
            (k, all(isinstance(x, tuple | list) and len(x) == n for x in config[k]), f"{n}-tuples")
            for k, n in (
                ("labels", 3),
                ("repeats", 2),
                ("head_types", 2),
                ("swaps", 2),
                ("patterns", 2),
            )
        ),
        ("row_length", config.row_length >= 16, "16 or more"),
        ("name_lists", len(config.name_lists) <= 7, "at most 7 lists"),
        ("language", config.language in ("auto", "en", "ja"), "auto, en or ja"),
        ("optimiser", config.optimiser in ("adamw", "muon", "sgd"), "adamw, muon or sgd"),
    ]
    for key, holds, wanted in rules:
        if not holds:
            raise UsageError(f"config.{key} is {config[key]!r}, but must be {wanted}.")
    if not all(isinstance(times, int | float) and times > 0 for _, times in config.repeats):
        raise UsageError(f"config.repeats is {config.repeats!r}, but its numbers must be above 0.")
    for label, pattern in config.patterns:
        try:
            re.compile(pattern)
        except re.error as error:
            raise UsageError(f"config.patterns: that of {label} is faulty ({error}).") from error
