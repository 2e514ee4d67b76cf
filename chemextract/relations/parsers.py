"""The real parsers: GiNZA for Japanese and a spaCy model for English."""

import functools
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from chemextract.errors import UsageError
from chemextract.relations.syntax import ROOT, Parser, Tree, join
from chemextract.text import japanese
from chemextract.text.normalise import normalise_word

DEFAULT_PARSERS = {"en": "en_core_web_sm", "ja": "ja_ginza"}

# Longer sentences are parsed in pieces: Sudachi refuses more than 49,149 bytes.
_LONGEST = 4000
_NOT_SPACE = re.compile(r"\S+")
_LOCK = threading.Lock()


def load_parser(language: str, name: str) -> Parser:
    """The spaCy pipeline `name`, which is only loaded once there is something to parse."""
    plain_form, to_tree = (
        (japanese.plain_form, _bunsetsu_tree) if language == "ja" else (_plain_form, _token_tree)
    )

    def parse(sentences: Sequence[str]) -> list[Tree]:
        if not sentences:
            return []
        # Hard wraps, typographic hyphens and half-width kana must not change the tree.
        texts, origins = zip(*map(plain_form, sentences), strict=True)
        # Sudachi's tokenizer must not be entered from two threads.
        with _LOCK:
            trees = _parse(_pipeline(language, name), to_tree, [text or " " for text in texts])
        return [
            replace(tree, starts=[origin[start] for start in tree.starts])
            for tree, origin in zip(trees, origins, strict=True)
        ]

    return parse


def _plain_form(sentence: str) -> tuple[str, list[int]]:
    """Normalised words with one space between them, and the untouched offset of each offset."""
    words, origins = [], []
    for word in _NOT_SPACE.finditer(sentence):
        form, starts, _ = normalise_word(word[0])
        if form:
            words.append(form)
            origins += [*(word.start() + start for start in starts), word.end()]
    return " ".join(words), origins or [0]


@functools.cache
def _pipeline(language: str, name: str) -> Any:
    try:
        import spacy
        from thinc.api import NumpyOps, set_current_ops

        # NumPy's own BLAS is faster than the BLIS that spaCy brings.
        set_current_ops(NumpyOps(use_blis=False))
        return spacy.load(name, exclude=["ner"])
    except (ImportError, OSError) as error:
        if language == "ja":
            raise UsageError(japanese.MISSING_EXTRA) from error
        raise UsageError(
            f"the parser {name} is not installed; "
            f'run: pip install "chemextract[syntax]" && python -m spacy download {name}'
        ) from error


def _parse(pipeline: Any, to_tree: Callable[[Any], Tree], sentences: Sequence[str]) -> list[Tree]:
    def as_one_sentence(text: str) -> Any:
        doc = pipeline.make_doc(text)
        for token in doc:
            token.is_sent_start = token.i == 0
        return doc

    pieces = [(i, at) for i, text in enumerate(sentences) for at in range(0, len(text), _LONGEST)]
    docs = (as_one_sentence(sentences[i][at : at + _LONGEST]) for i, at in pieces)
    trees: dict[int, Tree] = {}
    for (i, at), doc in zip(pieces, pipeline.pipe(docs, batch_size=64), strict=True):
        trees[i] = join(trees[i], to_tree(doc), at) if at else to_tree(doc)
    return list(trees.values())


def _token_tree(doc: Any) -> Tree:
    def role(token: Any) -> str:
        # "after X" and "for X" are different roles, which the label "prep" would hide.
        return token.lower_ if token.dep_ in ("prep", "agent") else token.dep_

    return _tree(doc, [[token] for token in doc], lambda chunk, top: role(top))


def _bunsetsu_tree(doc: Any) -> Tree:
    import ginza

    def role(chunk: Sequence[Any], top: Any) -> str:
        return "".join(token.text for token in chunk if token.dep_ == "case") or top.dep_

    chunks: list[list[Any]] = []
    for token, label in zip(doc, ginza.bunsetu_bi_labels(doc), strict=True):
        if label == "B" or not chunks:
            chunks.append([])
        chunks[-1].append(token)
    return _tree(doc, chunks, role)


def _tree(doc: Any, chunks: list[list[Any]], role: Callable[[Any, Any], str]) -> Tree:
    chunk_of = [index for index, chunk in enumerate(chunks) for _ in chunk]
    # Each chunk hangs by its highest token, so depth falls along every link and no cycle can form.
    tops = [min(chunk, key=lambda token: sum(1 for _ in token.ancestors)) for chunk in chunks]
    heads = [chunk_of[top.head.i] for top in tops]
    roots = {index for index, head in enumerate(heads) if head == index}
    root = max(roots)
    words = [token for token in doc if not token.is_space] or list(doc)
    return Tree(
        starts=[token.idx for token in words],
        lemmas=[_lemma(token) for token in words],
        chunks=[chunk_of[token.i] for token in words],
        heads=[ROOT if i == root else root if i in roots else head for i, head in enumerate(heads)],
        roles=[role(chunk, top) for chunk, top in zip(chunks, tops, strict=True)],
        verbs=[_lemma(top) if _is_predicate(top) else "" for top in tops],
    )


def _lemma(token: Any) -> str:
    return (token.lemma_ or token.text).lower()


def _is_predicate(token: Any) -> bool:
    # Clinical Japanese often ends on a verbal noun without its verb, as in "ため中止。".
    return token.pos_ in ("VERB", "AUX") or (token.dep_ == "ROOT" and "サ変" in token.tag_)
