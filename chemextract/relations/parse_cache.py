"""Keeping parses between training runs. Extraction never writes text to disk."""

import dataclasses
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from chemextract.atomic import atomic_file
from chemextract.errors import UsageError
from chemextract.relations.syntax import Parser, Tree

FORMAT_VERSION = 1
# An interrupted run loses at most this many parses.
_SENTENCES_A_FILE = 2000


def cached(parser: Parser, name: str, folder: Path) -> Parser:
    """`parser`, asked only for sentences that `folder` does not hold yet for the parser `name`."""
    prefix = f"v{FORMAT_VERSION}-{_key(name)[:8]}"
    trees: dict[str, Tree] = {}
    for path in sorted(folder.glob(f"{prefix}-*.json")):
        try:
            trees |= {key: Tree(**tree) for key, tree in json.loads(path.read_bytes()).items()}
        except (ValueError, TypeError, AttributeError) as error:
            raise UsageError(f"{path}: these cached parses are damaged; delete it.") from error

    def parse(sentences: Sequence[str]) -> list[Tree]:
        missing = [sentence for sentence in dict.fromkeys(sentences) if _key(sentence) not in trees]
        for start in range(0, len(missing), _SENTENCES_A_FILE):
            batch = missing[start : start + _SENTENCES_A_FILE]
            parsed = dict(zip(map(_key, batch), parser(batch), strict=True))
            trees.update(parsed)
            # The lemmas all but spell out the notes that they came from.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic_file(folder / f"{prefix}-{_key(''.join(parsed))}.json") as stream:
                stream.write(json.dumps(parsed, default=dataclasses.asdict).encode())
        return [trees[_key(sentence)] for sentence in sentences]

    return parse


def _key(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()
