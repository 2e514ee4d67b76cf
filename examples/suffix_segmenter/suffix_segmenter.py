"""A segmenter plug-in: it cuts off the endings that are commonest among the tagged names."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ml_collections import ConfigDict

from chemextract.document import Document


class SuffixSegmenter:
    def __init__(self, suffixes: list[str]) -> None:
        self.suffixes = suffixes

    def cut(self, words: Sequence[str]) -> list[list[int]]:
        return [self._ends(word) for word in words]

    def files(self) -> dict[str, bytes]:
        return {"suffixes.json": json.dumps(self.suffixes).encode()}

    def _ends(self, word: str) -> list[int]:
        ends = []
        for piece in re.finditer(r"\w+|.", word):
            if len(piece[0]) > 3 and piece[0][-3:] in self.suffixes:
                ends.append(piece.end() - 3)
            ends.append(piece.end())
        return ends


def learn(config: ConfigDict, documents: Sequence[Document]) -> SuffixSegmenter:
    endings = Counter(m.text[-3:] for document in documents for m in document.mentions)
    return SuffixSegmenter([ending for ending, _ in endings.most_common(config.size or 50)])


def load(files: Mapping[str, bytes]) -> SuffixSegmenter:
    return SuffixSegmenter(json.loads(files["suffixes.json"]))
