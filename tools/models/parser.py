"""spaCy's English pipeline. It is not on PyPI, so it is downloaded on first use like the other models."""

import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from dkfnd.errors import DownloadError, ModelUnavailableError, first_line
from dkfnd.settings import Settings
from dkfnd.tools.models.batching import Batcher
from dkfnd.tools.models.hub import load_once
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.download import download
from dkfnd.tools.text.languages import ENGLISH, language_of

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

USUAL_PIPELINE = "en_core_web_sm"
_TEXTS_AT_ONCE = 32


class Parser:
    """Where the pipeline cannot be had, texts are only tokenized, and the report says so."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._key = (settings.spacy_model, str(settings.spacy_url))

    @property
    def identity(self) -> tuple[object, ...]:
        about = self._nlp().meta
        return self._settings.spacy_model, about["name"], about["version"]

    def text(self, text: str) -> "Doc":
        if (language := language_of(text)) != ENGLISH:
            return _tokenized(text, language)
        return self._parse([self._nlp().make_doc(text)])[0]

    def sentences(self, sentences: Sequence[str], languages: Sequence[str]) -> list["Doc"]:
        """Each English one is parsed as one sentence, and the others only tokenized."""
        pairs = list(zip(sentences, languages, strict=True))
        docs = [self._nlp().make_doc(sentence) for sentence, language in pairs if language == ENGLISH]
        for token in (token for doc in docs for token in doc[1:]):
            token.is_sent_start = False
        parsed = iter(self._parse(docs) if docs else ())
        return [next(parsed) if language == ENGLISH else _tokenized(text, language) for text, language in pairs]

    def _parse(self, docs: Sequence["Doc"]) -> list["Doc"]:
        nlp = self._nlp()
        if "parser" not in nlp.pipe_names:
            journal.note(
                "spaCy's pipeline could not be had, so concepts come from its tokenizer and rules, and sentences are "
                f"checked whole; `python -m spacy download {USUAL_PIPELINE}` adds it."
            )
        parse: Batcher[Doc, Doc] = load_once(
            ("parser", self._key), lambda: Batcher(lambda some: [*nlp.pipe(some)], type, _TEXTS_AT_ONCE)
        )
        return parse(docs)

    def _nlp(self) -> "Language":
        return load_once(("spacy", self._key), self._load)

    def _load(self) -> "Language":
        import spacy

        name: str | Path | None = self._settings.spacy_model
        if name is None:
            try:
                name = USUAL_PIPELINE if spacy.util.is_package(USUAL_PIPELINE) else _fetched(self._settings)
            except (DownloadError, OSError, zipfile.BadZipFile):
                return spacy.blank("en")
        try:
            return spacy.load(name, exclude=["lemmatizer"])
        except (OSError, ImportError) as error:
            raise ModelUnavailableError(
                f"Cannot load the spaCy pipeline ({first_line(error)}); install it, or unset DKFND_SPACY_MODEL."
            ) from None


def _tokenized(text: str, language: str) -> "Doc":
    def load() -> "Language":
        import spacy

        try:
            return spacy.blank(language)
        except ImportError:  # spaCy lacks the language, or its tokenizer is a package of its own
            return spacy.blank("xx")

    return load_once(("tokenizer", language), load).make_doc(text)


def downloaded_pipeline(home: Path) -> Path | None:
    return next((config.parent for config in (home / "models" / USUAL_PIPELINE).rglob("config.cfg")), None)


def _fetched(settings: Settings) -> Path:
    """Only the wheel's data is used. It is not installed, and none of its code is run."""
    if found := downloaded_pipeline(settings.home):
        return found
    settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
    (models := settings.home / "models").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=models) as scratch:
        wheel = download(str(settings.spacy_url), Path(scratch, USUAL_PIPELINE), sha256=settings.spacy_sha256)
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(draft := Path(scratch, "unpacked"))
        with suppress(OSError):  # another process was first
            draft.rename(models / USUAL_PIPELINE)
    if found := downloaded_pipeline(settings.home):
        return found
    raise DownloadError("The file holds no pipeline.")
