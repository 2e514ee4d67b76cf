"""Any Hugging Face `tokenizer.json` as a segmenter."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from tokenizers import Tokenizer, models

from chemextract.errors import UsageError
from chemextract.subwords.segmenter import record

KIND = "tokenizer"
FILE = "tokenizer.json"
_WORDS_PER_CALL = 1024


class TokenizerSegmenter:
    """Cuts where the tokenizer's tokens end. Characters that it drops join a neighbouring unit."""

    def __init__(self, data: bytes, source: str = FILE) -> None:
        self._data, self._source = data, source
        try:
            self._tokenizer = Tokenizer.from_buffer(data)
        except ValueError as error:
            raise UsageError(
                f"{source}: not a Hugging Face tokenizer ({error}); "
                f"give a {FILE}, such as `chemextract segment` writes."
            ) from error
        # A published tokenizer may be set up to pad, to cut text short or to merge at random.
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        if isinstance(self._tokenizer.model, models.BPE):
            self._tokenizer.model.dropout = None

    @property
    def size(self) -> int:
        return self._tokenizer.get_vocab_size()

    def cut(self, words: Sequence[str]) -> list[list[int]]:
        cuts = []
        for first in range(0, len(words), _WORDS_PER_CALL):
            cuts += self._cut(words[first : first + _WORDS_PER_CALL])
        return cuts

    def files(self) -> dict[str, bytes]:
        return record(KIND) | {FILE: self._data}

    def _cut(self, words: Sequence[str]) -> list[list[int]]:
        # Rust strings cannot hold a lone surrogate; its stand-in is one character too.
        encodable = [word.encode("utf-8", "replace").decode() for word in words]
        try:
            tokens = self._tokenizer.encode(
                encodable, is_pretokenized=True, add_special_tokens=False
            )
        except Exception as error:  # The library raises no narrower class.
            raise UsageError(
                f"{self._source}: this tokenizer cannot cut the text ({error}); "
                "give one that has an unknown token."
            ) from error
        cuts: list[list[int]] = [[] for _ in words]
        # Only special tokens lack a word.
        indices = cast(list[int], tokens.word_ids)
        for index, (start, _) in zip(indices, tokens.offsets, strict=True):
            # The bytes of one character may be several tokens, all with the same start.
            ends = cuts[index]
            if (ends[-1] if ends else 0) < start < len(words[index]):
                ends.append(start)
        for word, ends in zip(words, cuts, strict=True):
            if word:
                ends.append(len(word))
        return cuts


def read_tokenizer(path: str) -> TokenizerSegmenter:
    """Reads a tokenizer file, or the one in a folder such as `segment`'s workdir."""
    file = Path(path).expanduser()
    if file.is_dir():
        file /= FILE
    try:
        return TokenizerSegmenter(file.read_bytes(), str(file))
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}; check config.subwords.path.") from error
