"""Every setting, in one object. Arguments win, then `DKFND_*` variables, then the defaults."""

import datetime
import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, HttpUrl, SecretStr, ValidationError, ValidatorFunctionWrapHandler, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from dkfnd.errors import InputError, describe_invalid

FAKE_LABELS = "fake labels"
_MULTILINGUAL = ("multilingual", "multilingual_reranker", "multilingual_embeddings")
_PIPELINE_FILE = "en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl"
_ALIASES_REVISION = "6b2b09672129e280c0c9da97ab58154e9d535e6b"


class Settings(BaseSettings):
    """A model, source or limit left at `None` is chosen by the preset."""

    model_config = SettingsConfigDict(
        env_prefix="DKFND_", env_ignore_empty=True, frozen=True, extra="forbid", hide_input_in_errors=True
    )

    preset: Literal["default", "paper"] = "default"
    examples: Path | None = None
    search: Annotated[tuple[str, ...] | None, NoDecode] = None
    columns: Annotated[dict[str, str], NoDecode] = {}
    fake_label: Annotated[tuple[str, ...], NoDecode] = ()
    kg: Path | None = None
    force: bool = False
    fake_rate: Annotated[float, Field(gt=0, lt=1)] | Literal["auto"] = 0.5
    home: Path = Field(default_factory=lambda: user_data_path("dkfnd", appauthor=False))

    llm: str | None = None
    llm_url: HttpUrl | None = None
    llm_key: SecretStr | None = None
    llm_context: int | None = Field(None, ge=512)
    llm_timeout: float = Field(120, gt=0)
    encoder: str | None = None
    embeddings: str | None = None
    entailment: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    multilingual: str = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
    multilingual_reranker: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    multilingual_embeddings: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    claims: int = Field(4, ge=1, le=12)
    spacy_model: str | None = None
    spacy_url: HttpUrl = HttpUrl(f"https://github.com/explosion/spacy-models/releases/download/{_PIPELINE_FILE}")
    spacy_sha256: str = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
    device: str | None = None
    int8: bool = True
    background_without: Annotated[tuple[str, ...], NoDecode] = ()

    # Section 5.1.2: N, k, m, L, n and the sampling values.
    concepts: int = Field(5, ge=1, le=15)
    neighbours: int = Field(5, ge=1, le=20)
    kept_examples: int = Field(2, ge=1, le=10)
    documents: int = Field(8, ge=1, le=20)
    kept_documents: int = Field(2, ge=1, le=20)
    temperature: float = Field(0.7, ge=0)
    top_k: int = Field(50, ge=1)
    top_p: float = Field(0.95, gt=0, le=1)
    max_new_tokens: int = Field(256, ge=8)
    seed: int = Field(0, ge=0, lt=2**31)
    item_tokens: int | None = Field(None, ge=32)

    wikipedia_url: HttpUrl = HttpUrl("https://en.wikipedia.org/w/api.php")
    contact: str | None = Field(None, pattern=r"^[ -~]+$")
    serpapi_url: HttpUrl = HttpUrl("https://serpapi.com/search")
    serpapi_key: SecretStr | None = None
    searxng_url: HttpUrl | None = None
    factcheck_url: HttpUrl = HttpUrl("https://factchecktools.googleapis.com/v1alpha1/claims:search")
    factcheck_key: SecretStr | None = None
    archive: Path | None = None
    factchecks_feed_url: HttpUrl = HttpUrl(
        "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json"
    )
    before: datetime.date | None = None
    block: Annotated[tuple[str, ...], NoDecode] = ()
    sites: Annotated[tuple[str, ...], NoDecode] = ()
    pages: int = Field(2, ge=0, le=8)
    pages_seconds: float = Field(8, gt=0)
    search_cache_hours: float = Field(12, ge=0, le=100_000)
    search_per_minute: int | None = Field(None, ge=1)
    search_timeout: float = Field(20, gt=0)
    search_patience: float = Field(75, ge=0)

    private_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    link_timeout: float = Field(20, gt=0)
    link_seconds_apart: float = Field(1, ge=0)
    concurrency: int | None = Field(None, ge=1, le=256)
    token: SecretStr | None = None

    wikidata5m_model_url: HttpUrl = HttpUrl(
        "https://web.informatik.uni-mannheim.de/pi1/libkge-models/wikidata5m-complex.pt"
    )
    wikidata5m_dataset_url: HttpUrl = HttpUrl(
        "https://web.informatik.uni-mannheim.de/pi1/kge-datasets/wikidata5m.tar.gz"
    )
    wikidata5m_aliases_url: HttpUrl = HttpUrl(
        f"https://huggingface.co/datasets/intfloat/wikidata5m/resolve/{_ALIASES_REVISION}/wikidata5m_alias.tar.gz"
    )
    wikidata5m_aliases_sha256: str = "0330f580c9f7a57cbad949ac380835fdd2a2e14d96cc0f13fc435401d6b463a8"

    @field_validator("search", "background_without", "block", "sites", "private_hosts", "fake_label", mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        if isinstance(value, str):
            return tuple(name.strip() for name in value.split(",") if name.strip())
        if isinstance(value, os.PathLike | int):
            value = [value]
        if isinstance(value, list | tuple):
            return tuple(str(name) if isinstance(name, os.PathLike | int) else name for name in value)
        return value

    @field_validator("fake_rate", mode="wrap")
    @classmethod
    def _share_or_auto(cls, value: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(value.strip().lower() if isinstance(value, str) else value)
        except ValidationError:
            raise ValueError("give a share above 0 and below 1, or auto") from None

    @field_validator("columns", mode="before")
    @classmethod
    def _paired(cls, value: object) -> object:
        pairs = value.split(",") if isinstance(value, str) else value
        if not isinstance(pairs, list | tuple):
            return value
        if not all("=" in str(pair) for pair in pairs):
            raise ValueError("write FIELD=NAME, as in text=Post")
        return {field.strip(): name.strip() for field, _, name in (str(pair).partition("=") for pair in pairs)}

    @field_validator("encoder", "embeddings", "entailment", "reranker", "spacy_model", *_MULTILINGUAL, mode="before")
    @classmethod
    def _folder_as_name(cls, value: object) -> object:
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    @field_validator("examples", "kg", "home", "archive")
    @classmethod
    def _expand(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @field_validator("llm_key", "serpapi_key", "factcheck_key", "token")
    @classmethod
    def _trim_key(cls, key: SecretStr | None) -> SecretStr | None:
        # HTTP clients quote a malformed header in their errors, so a stray line break would leak the key.
        if key is None:
            return None
        value = key.get_secret_value().strip()
        if not (value.isascii() and value.isprintable()):
            raise ValueError("a key holds printable ASCII characters only; paste it again")
        return SecretStr(value)

    @property
    def layout(self) -> dict[str, str]:
        """How to read a file: the user's columns and, one a line, the labels that mean fake."""
        return self.columns | ({FAKE_LABELS: "\n".join(self.fake_label)} if self.fake_label else {})

    @classmethod
    def of(cls, **options: Any) -> Self:
        """Settings from keyword options, where `None` means "not given". Raises `InputError`."""
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            raise InputError(f"Bad setting: {describe_invalid(error)}") from None
