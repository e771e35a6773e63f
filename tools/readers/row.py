"""One row of any file, and which of its columns is which of an item's fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dkfnd.errors import InputError
from dkfnd.settings import FAKE_LABELS

# A field, and the user's own name or number for its column. `Settings.layout` gives them.
Columns = Mapping[str, str]

# Each field's usual names, best first.
_NAMES = {
    "id": ("id", "id str"),
    "title": ("title", "headline"),
    "text": (
        "claim", "full text", "text", "body", "selftext", "content", "contents", "article", "article text",
        "post text", "tweet text", "ad creative bodies",
    ),
    "url": ("url", "link", "urls", "links", "article url", "article link", "mcl url", "ad snapshot url"),
    "date": (
        "date", "published", "date published", "publish date", "published at", "post created date", "post created",
        "created at", "created utc", "creation time", "ad creation time", "timestamp",
    ),
    "label": ("label", "class", "verdict", "rating", "is fake", "is real"),
    "tweets": ("tweets",),
    "evidence": ("evidence",),
}  # fmt: skip
# These often hold a number or an id, so beside a title they are the text only if they hold several words.
_LAST_RESORTS = ("post", "tweet", "message", "statement", "story", "caption")
# What a post shows besides its own words: all of a meme's, and some of a shared link's.
_PICTURED, _LINKED = "image text", "link text"
_YES, _NO = ("true", "1", "1.0", "yes", "y"), ("false", "0", "0.0", "no", "n")


class Origin(NamedTuple):
    """Where a row stands in its workbook, and the `links` that its cells carry, by column."""

    sheet: str
    row: int
    header_row: int
    links: Mapping[str, str]


@dataclass(frozen=True)
class Row:
    """The fields found at `place`, or the `problem` that kept them from being read.

    `cells` is the row as written, and `columns` names the cell that each field came from.
    """

    place: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    problem: str | None = None
    cells: Mapping[str, Any] = field(default_factory=dict, compare=False)
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    origin: Origin | None = field(default=None, compare=False)


def plain_name(name: object) -> str:
    return " ".join(str(name).replace("_", " ").replace("-", " ").casefold().split())


def own_names(columns: Columns | None) -> dict[str, str]:
    own = {key.casefold(): plain_name(name) for key, name in (columns or {}).items() if key != FAKE_LABELS}
    if unknown := own.keys() - _NAMES.keys():
        raise InputError(f"--column names {min(unknown)!r}, which is no field; use {', '.join(_NAMES)}.")
    return own


def names_for(columns: Columns | None) -> dict[str, tuple[str, ...]]:
    own = own_names(columns)
    return {
        key: (*([own[key]] if key in own else []), *(name for name in usual if name not in own.values()))
        for key, usual in _NAMES.items()
    }


def content_names(columns: Columns | None) -> set[str]:
    """A header must have one of these."""
    names = names_for(columns)
    return {*names["title"], *names["text"], *names["url"], *_LAST_RESORTS, _PICTURED}


def named_row(place: str, value: object, columns: Columns | None = None) -> Row:
    if not isinstance(value, Mapping):
        return Row(place, problem='expected an object such as {"text": "..."}')
    written = {plain_name(key): key for key in value}
    given = {name: value[key] for name, key in written.items() if value[key] is not None and value[key] != ""}
    # A column that the user has named is the only one for its field, even in a row where it is empty.
    own = {key: name for key, name in own_names(columns).items() if name in written}
    names = names_for(columns) | {key: (name,) for key, name in own.items()}
    if "text" not in own:
        free = [name for name in (*names["text"], *_LAST_RESORTS) if name in written and name not in own.values()]
        names["text"] = _text_columns(free, given, titled=not written.keys().isdisjoint(names["title"]))
    chosen = {key: name for key, options in names.items() for name in options[::-1] if name in given}
    fields = {key: given[name] for key, name in chosen.items()}
    if "text" not in own and (shown := given.get(_PICTURED) or ("text" not in fields and given.get(_LINKED))):
        fields["text"] = f"{fields.get('text', '')}\n\n{shown}".strip()
    if "label" in fields:
        fields["label"] = _label(fields["label"], chosen["label"], (columns or {}).get(FAKE_LABELS))
    return Row(place, fields, cells=value, columns={key: str(written[name]) for key, name in chosen.items()})


def _text_columns(present: list[str], given: Mapping[str, Any], *, titled: bool) -> tuple[str, ...]:
    """Beside a column with a sentence in it, one with a word or two tells the kind of post, as "Photo" does."""

    def wordy(name: str) -> bool:
        cell = given.get(name)
        return isinstance(cell, str) and (len(cell.split()) > 2 or (len(cell) > 3 and not cell.isascii()))

    if len(present) > 1:
        rivals = not set(present).isdisjoint(_LAST_RESORTS)
        plain = [name for name in present if name in ("claim", "text", "message") or not rivals]
        return (*filter(wordy, present), *plain)
    return tuple(name for name in present if name not in _LAST_RESORTS or not titled or " " in str(given.get(name)))


def _label(cell: object, column: str, fake_labels: str | None) -> object:
    """Under a heading such as "is_fake", True means fake."""
    value = plain_name(cell).removesuffix(".0")
    if fake_labels is not None:
        return "fake" if value in map(plain_name, fake_labels.split("\n")) else "real"
    asked = [label for label in ("fake", "real") if label in column]
    if len(asked) == 1 and value in (*_YES, *_NO):
        return "fake" if (value in _YES) == (asked == ["fake"]) else "real"
    return cell
