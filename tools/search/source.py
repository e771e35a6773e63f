"""The one interface behind which every source of evidence stands."""

import re
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from dkfnd.item import Evidence, NewsItem

ARCHIVE = "archive"
# Requests that are open at once to a search engine. Wikimedia asks for one.
AT_ONCE = 3
# Google reads no more.
_MOST_WORDS = 32
OF_A_DENIAL = ("false", "hoax", "denies", "fake", "debunked", "untrue", "satire", "fabricated", "myth", "correction")

# What a search for denials adds to a claim. It only steers the engine; what a result says is read by a model.
_OF_A_FACT_CHECK = {
    "en": "fact check false hoax denies", "es": "verificación falso bulo", "pt": "checagem falso boato",
    "fr": "vérification faux intox", "de": "Faktencheck falsch", "it": "bufala falso", "nl": "factcheck onwaar",
    "pl": "fałsz fake news", "ru": "фейк опровержение", "uk": "фейк спростування", "tr": "teyit yanlış iddia",
    "id": "cek fakta hoaks", "hi": "फैक्ट चेक फर्जी", "bn": "ফ্যাক্ট চেক ভুয়া", "ar": "حقيقة زائف", "fa": "شایعه تکذیب",
    "ur": "فیکٹ چیک جعلی", "zh": "辟谣 谣言", "ja": "ファクトチェック デマ", "ko": "팩트체크 거짓", "vi": "tin giả",
}  # fmt: skip


@dataclass(frozen=True)
class Query:
    """What to look for, most important term first. A remote source is sent the terms or the claim, never the item.

    A query for `denials` seeks pages that call the claim false. `wording` stands for the claim in a search engine.
    """

    terms: tuple[str, ...]
    item: NewsItem
    claim: str = ""
    denials: bool = False
    wording: str = ""
    language: str = "en"

    @property
    def words(self) -> str:
        """For an engine that takes a sentence."""
        own = plain_words(self.wording or self.claim or " ".join(self.terms)).split()
        return " ".join([*own[: _MOST_WORDS - len(self.of_a_denial)], *self.of_a_denial])

    @property
    def of_a_denial(self) -> list[str]:
        return _OF_A_FACT_CHECK.get(self.language, "fact check").split() if self.denials else []


@runtime_checkable
class SearchSource(Protocol):
    name: str

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """Passages, best first; none if nothing matches. Raises `SearchError` if it could not look."""


def plain_words(term: str) -> str:
    """A term with nothing left that a search engine reads as an operator: marks, or AND, OR and NOT."""
    words = re.findall(r"[^\s!-/:-@\[-`{-~“”«»„]+(?:['.,-][^\W_]+)*", term)
    return " ".join(word.lower() if word in ("AND", "OR", "NOT", "AROUND") else word for word in words)


def queries_at_once(source: SearchSource) -> int:
    """Of one item's queries. A source that does not say, by an attribute `at_once`, is asked one after another."""
    return int(getattr(source, "at_once", 1))
