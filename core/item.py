"""What goes in: news items, the evidence that may come with them, and labelled examples."""

import datetime
import hashlib
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from dkfnd.errors import InputError, describe_invalid

Label = Literal["fake", "real"]

MAX_CHARACTERS = 1_000_000
MAX_TWEETS = 10_000
MAX_EVIDENCE = 100

LINK = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?:[a-z0-9-]{1,63}\.){1,6}[a-z]{2,24}/\S*", re.IGNORECASE)
_LINK_OR_LETTER = re.compile(rf"{LINK.pattern}|[^\W_]", re.IGNORECASE)


def has_words(text: str) -> bool:
    """Whether anything but links, marks and space is there."""
    return any(match[0].isalnum() for match in _LINK_OR_LETTER.finditer(text))


def _as_text(value: object) -> object:
    if value is None:
        return ""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, str):
        # Posts cut in the middle of an emoji carry half a surrogate pair, which no tokenizer accepts.
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
    return value


def _as_list(value: object) -> object:
    if value is None or value == "":
        return ()
    return (value,) if isinstance(value, str | Mapping) else value


Text = Annotated[str, Field(max_length=MAX_CHARACTERS), BeforeValidator(_as_text)]


class Evidence(BaseModel):
    """A passage, from a search or from the user."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    text: Text
    url: Text = ""
    title: Text = ""
    date: Text = ""
    source: str = "supplied"
    # Set where `text` is a claim that a fact-checker has rated, and so not that source's own word.
    rating: Text = Field("", exclude_if=lambda rating: not rating)
    # Of such a check: who made it, why they rated it so, and how near the archive found it to the item.
    publisher: Text = Field("", exclude_if=lambda publisher: not publisher)
    summary: Text = Field("", exclude_if=lambda summary: not summary)
    nearness: float | None = Field(None, ge=-1, le=10, exclude_if=lambda nearness: nearness is None)

    @model_validator(mode="before")
    @classmethod
    def _bare_text(cls, value: object) -> object:
        return {"text": value} if isinstance(value, str) else value


class NewsItem(BaseModel):
    """The paper's S: a title, a text and tweets. Other keys, `label` among them, are never read."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: Text = ""
    title: Text = ""
    text: Text = ""
    url: Text = ""
    date: Text = ""
    from_picture: bool = Field(False, exclude_if=lambda from_picture: not from_picture)
    # Links, or quotations, of the sources that a person has struck out.
    struck_out: tuple[Text, ...] = Field((), max_length=MAX_EVIDENCE, exclude_if=lambda struck_out: not struck_out)
    tweets: Annotated[tuple[Text, ...], Field(max_length=MAX_TWEETS), BeforeValidator(_as_list)] = ()
    evidence: Annotated[tuple[Evidence, ...], Field(max_length=MAX_EVIDENCE), BeforeValidator(_as_list)] = ()

    @model_validator(mode="before")
    @classmethod
    def _bare_link(cls, given: object) -> object:
        """A text that is only a link is that link."""
        if isinstance(given, Mapping) and not given.get("title") and not given.get("url"):
            text = given.get("text")
            if isinstance(text, str) and (LINK.fullmatch(text.strip()) or _BARE_ADDRESS.fullmatch(text.strip())):
                return {**given, "text": "", "url": text}
        return given

    @model_validator(mode="after")
    def _has_words(self) -> Self:
        if not self.is_link or self.url:
            return self
        if LINK.search(self.article):
            raise ValueError("the text holds only links; give one link as an item, or the article's text")
        raise ValueError("the item is empty; give it a text or a title, or a link")

    @property
    def is_link(self) -> bool:
        """Whether its article has yet to be fetched."""
        return not (has_words(self.title) or has_words(self.text))

    @classmethod
    def of(cls, item: "ItemLike") -> "NewsItem":
        """Accepts a text, a mapping or an item, and raises `InputError` for anything unusable."""
        try:
            return cls.model_validate({"text": item} if isinstance(item, str) else item)
        except ValidationError as error:
            raise InputError(describe_invalid(error)) from None

    @property
    def article(self) -> str:
        """Title and text, with the title once even where the text repeats it."""
        if self.text.startswith(self.title):
            return self.text
        return f"{self.title}\n\n{self.text}".strip()

    @property
    def fingerprint(self) -> str:
        """Equal for two items only when all their content is."""
        return hashlib.sha256(self.model_dump_json(exclude={"id"}).encode()).hexdigest()

    @property
    def wording(self) -> str:
        """Equal for two copies of one story, whatever their letter case, spacing or other fields."""
        return " ".join(self.article.casefold().split())

    def identified(self) -> Self:
        """This item, with an id made from its content if it has none."""
        return self if self.id else self.model_copy(update={"id": self.fingerprint[:12]})


ItemLike = str | Mapping[str, Any] | NewsItem


class Example(BaseModel):
    """A labelled item of the user's own."""

    model_config = ConfigDict(frozen=True)

    item: NewsItem
    label: Label


class Neighbour(Example):
    """An example, and how far it lies from the item being checked."""

    distance: float
