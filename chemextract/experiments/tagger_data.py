"""The corpora and name lists that a tagger config asks for."""

import dataclasses
import hashlib
import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from ml_collections import ConfigDict

from chemextract import store
from chemextract.document import Document, Mention
from chemextract.errors import UsageError
from chemextract.experiments.corpora import corpus_names, data_path, load_corpus
from chemextract.experiments.subword_config import dictionary_names
from chemextract.lexicon import sources as lexicons
from chemextract.scoring import mention_types
from chemextract.tagger.examples import Source

_LEXICON_KINDS = ("chemical", "drug", "protein", "disease")
_HOLD_OUT_EVERY = 10


def load_sources(
    config: ConfigDict, workdir: Path | None = None
) -> tuple[list[Source], list[Source]]:
    """The training and the development corpora."""
    for name in corpus_names(config.train) + corpus_names(config.dev):
        if (
            workdir
            and workdir.resolve().is_relative_to(Path(name).expanduser().resolve())
            and Path(name).expanduser().is_dir()
        ):
            raise UsageError(
                f"{workdir}: this lies in the corpus {name}; choose another --workdir."
            )
    train = [_load(name, config) for name in corpus_names(config.train)]
    if not any(source.heads for source in train):
        raise UsageError(
            f"config.train={config.train}: there are no labelled mentions here; "
            "give a labelled corpus."
        )
    if config.dev != "auto":
        dev = [_load(name, config) for name in corpus_names(config.dev)]
        taught = {head for source in train for head in source.taught}
        for source in dev:
            if not source.taught & taught:
                raise UsageError(
                    f"{source.name}: its labels ({', '.join(source.heads) or 'none'}) are none of "
                    f"those trained ({', '.join(sorted(taught))}); check config.dev."
                )
    elif all(source.name.endswith(":train") for source in train):
        held = {"chemdner", "bc5cdr", "nlm-chem"}
        corpora = [source.name.removesuffix(":train") for source in train]
        dev = [_load(f"{name}:{'held' if name in held else 'dev'}", config) for name in corpora]
    else:
        dev = [_part(source, held_out=True) for source in train]
        train = [_part(source, held_out=False) for source in train]
    return train, [source for source in dev if source.documents]


def _load(name: str, config: ConfigDict) -> Source:
    documents = load_corpus(name, config.data_dir)
    present = sorted(mention_types(documents))
    heads: dict[str, tuple[str, ...]] = {}
    for corpus, label, head in config.labels:
        if name.startswith(corpus):
            heads[label] = (*heads.get(label, ()), head)
    if heads and not heads.keys() & present:
        raise UsageError(
            f"{name}: config.labels asks for {', '.join(heads)}, "
            f"but its labels are {', '.join(present) or 'none'}."
        )
    for label, pattern in config.patterns:
        if label in heads:
            documents = [_with_matches(d, label, pattern, heads) for d in documents]
    repeats = [times for corpus, times in config.repeats if name.startswith(corpus)]
    return Source(name, documents, heads or {label: (label,) for label in present}, *repeats[:1])


def _with_matches(document: Document, label: str, pattern: str, taught: Container[str]) -> Document:
    labelled = [mention for mention in document.mentions if mention.type in taught]
    added = [
        Mention(*match.span(), match[0], label, score=1.0)
        for match in re.finditer(pattern, document.text)
        if not any(m.start < match.end() and match.start() < m.end for m in labelled)
    ]
    return dataclasses.replace(document, mentions=(*document.mentions, *added))


def _part(source: Source, held_out: bool) -> Source:
    documents = [
        document
        for number, document in enumerate(source.documents, 1)
        if (number % _HOLD_OUT_EVERY == 0) == held_out
    ]
    return dataclasses.replace(source, documents=documents)


def fingerprint(config: ConfigDict, sources: Sequence[Source]) -> str:
    """Changes with the corpora, and with the files that the config names."""
    digest = hashlib.sha256()
    files = [config.vectors, *config.name_lists, *(names for _, names in config.swaps)]
    for path in (Path(name).expanduser() for name in files):
        if path.is_file():
            digest.update(path.read_bytes())
    if config.init_from:
        digest.update(repr(store.open_model(config.init_from).parts.get("tagger")).encode())
    for source in sources:
        for document in source.documents:
            spans = [(m.start, m.end, m.type) for m in document.mentions]
            digest.update(ascii((document.text, spans)).encode())
    return digest.hexdigest()


def listed_names(name_list: str, data_dir: str) -> Iterable[str]:
    """The names of a kind of public lexicon, or of a file with one name a line.

    "drug&protein" gives the names, in lower case, that both kinds have.
    """
    first, _, second = name_list.partition("&")
    if first in _LEXICON_KINDS and second in _LEXICON_KINDS:
        both = [{name.lower() for name in listed_names(kind, data_dir)} for kind in (first, second)]
        return sorted(set.intersection(*both))
    if name_list in _LEXICON_KINDS:
        return lexicons.names(name_list, data_path("lexicons", data_dir))
    if not Path(name_list).expanduser().is_file():
        raise UsageError(
            f"{name_list}: no such name list; give a file or one of {', '.join(_LEXICON_KINDS)}."
        )
    return dictionary_names(name_list)
