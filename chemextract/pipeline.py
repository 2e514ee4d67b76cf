"""`load`, and the steps in order: mentions, links, relations."""

import dataclasses
import functools
import hashlib
import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from chemextract import store
from chemextract.document import Document, ModelStamp
from chemextract.errors import InputError, UsageError
from chemextract.text.script import with_languages

if TYPE_CHECKING:
    from chemextract.lexicon.user import UserLexicon

# Each step, and the model part that it runs.
PARTS = {"mentions": "tagger", "links": "lexicon", "relations": "relations"}
STEPS = tuple(PARTS)
BATCH_CHARACTERS = 200_000
BATCH_DOCUMENTS = 2_000

StrPath = str | os.PathLike[str]
# Documents, each with the language of the model that is to read it.
Batch = list[tuple[Document, str]]
Step = Callable[[list[Document]], list[Document]]


@dataclasses.dataclass(frozen=True)
class Settings:
    """All that decides an extractor's results, as plain data that another process can be given."""

    models: tuple[str, ...] = ()
    steps: tuple[str, ...] = STEPS
    lexicons: tuple[str, ...] = ()
    mention_threshold: float | None = None
    relation_threshold: float | None = None

    def __post_init__(self) -> None:
        for step in self.steps:
            if step not in STEPS:
                raise UsageError(f"{step!r} is no step; choose from {', '.join(STEPS)}.")
        for name in ("mention_threshold", "relation_threshold"):
            if not 0 <= (getattr(self, name) or 0) <= 1:
                raise UsageError(f"{name} is {getattr(self, name)}; give a value from 0 to 1.")


def load(
    *models: StrPath,
    steps: str | Iterable[str] = STEPS,
    lexicons: StrPath | Iterable[StrPath] = (),
    mention_threshold: float | None = None,
    relation_threshold: float | None = None,
) -> "Extractor":
    """An extractor for the shipped models, or for those named: "en", "ja" or a model's folder.

    A part that a model lacks comes from the next, and then from the shipped model of its language.
    Naming models of one language only applies them to every text, whatever its script.
    """
    if isinstance(steps, str):
        steps = steps.replace(",", " ").split()
    if isinstance(lexicons, str | os.PathLike):
        lexicons = [lexicons]
    return Extractor(
        Settings(
            tuple(os.fspath(model) for model in models),
            tuple(steps),
            tuple(os.fspath(path) for path in lexicons),
            mention_threshold,
            relation_threshold,
        )
    )


class Extractor:
    """Call it on a text, or `pipe` many through it. Several threads may share one.

    A language's weights are read when its first text arrives.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._models = [store.open_model(name) for name in settings.models]
        self._languages = {model.language for model in self._models}
        self._lexicon = _user_lexicon(settings.lexicons)
        self._loaded: dict[str, list[Step]] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Extractor"], tuple[Settings]]:
        # Another process reads the weights for itself.
        return Extractor, (self.settings,)

    def __call__(self, text: str | Document) -> Document:
        return next(self.pipe([text]))

    def pipe(
        self,
        texts: Iterable[str | Document],
        on_error: Callable[[InputError], object] | None = None,
    ) -> Iterator[Document]:
        """Streams one result for each text, in order, working a batch ahead.

        A text that cannot be done raises `InputError`, unless `on_error` takes the error.
        """
        for batch in self.batches(texts):
            yield from documents_among(self.extract(batch), on_error)

    def batches(self, texts: Iterable[str | Document]) -> Iterator[Batch]:
        """Cuts the stream into the pieces that `extract` takes."""
        if isinstance(texts, str | Document):
            raise TypeError("pipe takes many texts; for one, call the extractor itself.")
        documents = map(_as_document, texts)
        if len(self._languages) == 1:
            [language] = self._languages
            labelled: Iterable[tuple[Document, str]] = ((item, language) for item in documents)
        else:
            labelled = with_languages(documents)
        batch, size = [], 0
        try:
            for item in labelled:
                batch.append(item)
                size += len(item[0].text)
                if size >= BATCH_CHARACTERS or len(batch) == BATCH_DOCUMENTS:
                    yield batch
                    batch, size = [], 0
        except InputError:
            # The documents before a faulty record are still owed their results.
            yield batch
            raise
        if batch:
            yield batch

    def extract(self, batch: Batch) -> list[Document | InputError]:
        """Each document's result, or the reason why it has none."""
        results = {
            language: iter(self._run([item for item, own in batch if own == language], language))
            for language in dict.fromkeys(language for _, language in batch)
        }
        return [next(results[language]) for _, language in batch]

    def model_with(self, part: str, language: str) -> store.Model | None:
        """The first model of a language that has the part: one of those named, or the shipped."""
        shipped = [
            store.open_model(store.SHIPPED / n) for n in store.shipped_names() if n == language
        ]
        models = (model for model in self._models + shipped if model.language == language)
        return next((model for model in models if part in model.parts), None)

    def stamp(self, language: str) -> ModelStamp:
        """Names the models that the steps draw on. A change to one, or to a lexicon, shows."""
        found = (self.model_with(PARTS[step], language) for step in self._steps)
        models = list({model.hash: model for model in found if model}.values())
        name = "+".join(model.name for model in models) or language
        sums = [model.hash for model in models] + self._lexicon_sums
        if len(sums) == 1:
            return ModelStamp(name, sums[0])
        return ModelStamp(name, _digest(json.dumps(sums).encode()))

    @property
    def _steps(self) -> list[str]:
        return [step for step in STEPS if step in self.settings.steps]

    @functools.cached_property
    def _lexicon_sums(self) -> list[str]:
        return [_digest(Path(path).expanduser().read_bytes()) for path in self.settings.lexicons]

    def _run(self, documents: list[Document], language: str) -> Sequence[Document | InputError]:
        if not self._steps:
            return documents
        try:
            with self._lock:
                if language not in self._loaded:
                    self._loaded[language] = list(self._load_steps(language))
            results = documents
            for step in self._loaded[language]:
                results = step(results)
            return results
        except InputError as error:
            if len(documents) == 1:
                return [error]
            # Halving finds the documents at fault, so that the others keep their results.
            half = len(documents) // 2
            return [*self._run(documents[:half], language), *self._run(documents[half:], language)]
        except UsageError as error:
            from chemextract.text.japanese import MISSING_EXTRA

            # One Japanese note must not cost the English ones around it.
            if str(error) != MISSING_EXTRA or language in self._languages:
                raise
            return [InputError(f"{_place(document)}: {error}") for document in documents]

    def _load_steps(self, language: str) -> Iterator[Step]:
        """Imports happen here, so that a run pays only for the steps that it takes."""
        settings = self.settings
        if "mentions" in settings.steps:
            from chemextract.tagger.predict import Tagger

            tagger = Tagger.load(self._required("tagger", language))
            yield lambda documents: tagger.tag(_bare(documents), settings.mention_threshold)
            if self._lexicon:
                yield self._lexicon.find
        if "mentions" in settings.steps or "relations" in settings.steps:
            from chemextract.text.assertion import mark_assertions

            yield lambda documents: [mark_assertions(document, language) for document in documents]
        if "links" in settings.steps:
            from chemextract.linking import Linker

            yield Linker.load(self.model_with("lexicon", language), self._lexicon).link
        if "relations" in settings.steps:
            from chemextract import relations

            relater = relations.load(self._required("relations", language))
            yield lambda documents: relater.relate(documents, settings.relation_threshold)
        stamp = self.stamp(language)
        yield lambda documents: [dataclasses.replace(item, model=stamp) for item in documents]

    def _required(self, part: str, language: str) -> store.Model:
        if model := self.model_with(part, language):
            return model
        raise UsageError(
            f"no model for the language {language!r} has the part {part!r}; "
            "name one that has with --model, or leave its step out of --steps."
        )


def documents_among(
    results: Iterable[Document | InputError], on_error: Callable[[InputError], object] | None
) -> Iterator[Document]:
    """The documents; each error goes to `on_error`, or is raised if there is none."""
    for result in results:
        if isinstance(result, Document):
            yield result
        elif on_error:
            on_error(result)
        else:
            raise result


def _user_lexicon(paths: Sequence[str]) -> "UserLexicon | None":
    if not paths:
        return None
    from chemextract.lexicon.user import UserLexicon

    try:
        return UserLexicon.load([Path(path).expanduser() for path in paths])
    except InputError as error:
        raise UsageError(str(error)) from error


def _as_document(text: str | Document) -> Document:
    if isinstance(text, Document):
        return text
    if isinstance(text, str):
        return Document(text)
    raise TypeError(
        f"expected a string or a Document, not {type(text).__name__}; "
        "chemextract.read(path) gives a file's documents."
    )


def _bare(documents: list[Document]) -> list[Document]:
    """Without the input's own relations, which would point at mentions that are replaced."""
    return [
        dataclasses.replace(item, mentions=(), relations=(), concept_relations=())
        if item.relations or item.concept_relations
        else item
        for item in documents
    ]


def _place(document: Document) -> str:
    return str(document.meta.get("source") or document.id or "the text")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
