"""Learning a vocabulary, as an ordinary Hugging Face tokenizer."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.subwords.dictionary import SHORT, name_test
from chemextract.subwords.merges import Pair, TaggedPiece, learn_merges
from chemextract.subwords.pieces import count_pieces, count_tagged_pieces
from chemextract.subwords.rules import RULES
from chemextract.subwords.tokenizer import TokenizerSegmenter

if TYPE_CHECKING:
    from ml_collections import ConfigDict

# No piece holds a space, so no merge can spell this.
UNKNOWN = "[ UNK ]"
# Python's classes of letters and digits, as Oniguruma writes them.
_CLASSES = {r"[^\W_]": r"[\p{L}\p{N}]", r"[^\W\d_]": r"[\p{L}\p{Nl}\p{No}]"}


def train_tokenizer(
    config: "ConfigDict", documents: Sequence[Document], dictionary: Iterable[str] | None
) -> TokenizerSegmenter:
    """Learns `config.method`. The vocabulary ends below `config.size` if the text runs out."""
    method, rule, size = config.method, config.pre_tokenizer, config.size
    if rule not in RULES:
        raise UsageError(f"config.subwords.pre_tokenizer: choose from {', '.join(RULES)}.")
    names = [mention.text for document in documents for mention in document.mentions]
    if method in ("sp-chem", "bpe-pmi") and not names:
        raise UsageError(f"{method} learns from tagged names; give a corpus that has mentions.")
    if method == "bpe-pmi":
        tagged = count_tagged_pieces(documents, rule)
        alphabet = _alphabet((piece for piece, _ in tagged), size)
        return _segmenter(_bpe(alphabet, learn_merges(tagged), size), rule)

    texts = names if method == "sp-chem" else (document.text for document in documents)
    pieces = count_pieces(texts, rule)
    alphabet = _alphabet(pieces, size)
    if method in ("bpe-dict", "bpe-dict-char3"):
        if dictionary is None:
            raise UsageError(f"{method} needs a dictionary; set config.subwords.lexicon.")
        is_name = name_test(dictionary, SHORT if method == "bpe-dict-char3" else 1)
        untagged: dict[TaggedPiece, int] = {(piece, b""): n for piece, n in pieces.items()}
        return _segmenter(_bpe(alphabet, learn_merges(untagged, is_name), size), rule)

    options = {"vocab_size": size, "special_tokens": [UNKNOWN], "show_progress": False}
    if method == "bpe":
        trainer = trainers.BpeTrainer(**options)
        return _segmenter(_train(models.BPE(unk_token=UNKNOWN), trainer, pieces), rule)
    # As in SentencePiece, a unit that opens a piece differs from the same letters further on.
    marker = pre_tokenizers.Metaspace()
    unigram = trainers.UnigramTrainer(unk_token=UNKNOWN, **options)
    return _segmenter(_train(models.Unigram(), unigram, pieces, marker), rule, marker)


def rule_tokenizer(rule: str, documents: Iterable[Document]) -> TokenizerSegmenter:
    """A rule as a tokenizer, whose vocabulary is the documents' units, the commonest first."""
    pieces = count_pieces((document.text for document in documents), rule)
    vocabulary = _numbered([UNKNOWN, *(piece for piece, _ in pieces.most_common())])
    return _segmenter(models.WordLevel(vocabulary, unk_token=UNKNOWN), rule)


def _alphabet(pieces: Iterable[str], size: int) -> list[str]:
    alphabet = sorted(set("".join(pieces)))
    if not alphabet:
        raise UsageError("the training corpus has no text to learn a vocabulary from.")
    if size <= len(alphabet):
        raise UsageError(
            f"config.subwords.size: the text has {len(alphabet)} distinct characters, "
            f"which {size} entries cannot hold; give a larger size."
        )
    return [UNKNOWN, *alphabet]


def _bpe(alphabet: list[str], merges: Iterable[Pair], size: int) -> models.BPE:
    kept = list(itertools.islice(merges, size - len(alphabet)))
    return models.BPE(_numbered([*alphabet, *map("".join, kept)]), kept, unk_token=UNKNOWN)


def _numbered(tokens: Iterable[str]) -> dict[str, int]:
    return {token: number for number, token in enumerate(tokens)}


def _train(
    model: models.Model,
    trainer: trainers.Trainer,
    pieces: Counter[str],
    *steps: pre_tokenizers.PreTokenizer,
) -> models.Model:
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), *steps])
    # The library takes running text, not counts.
    tokenizer.train_from_iterator((f"{piece} " * n for piece, n in pieces.items()), trainer)
    return tokenizer.model


def _segmenter(
    model: models.Model, rule: str, *steps: pre_tokenizers.PreTokenizer
) -> TokenizerSegmenter:
    pattern = RULES[rule]
    for python, oniguruma in _CLASSES.items():
        pattern = pattern.replace(python, oniguruma)
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Split(Regex(pattern), "isolated"), *steps]
    )
    return TokenizerSegmenter(tokenizer.to_str().encode())
