"""One row of any file, and which of its columns is which of an item's fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dkfnd.errors import InputError

# A field, and the user's own name for its column.
Columns = Mapping[str, str]

# Each field's usual names, best first.
_NAMES = {
    "id": ("id",),
    "title": ("title", "headline"),
    "text": ("text", "body", "content", "contents", "article", "claim", "full text", "article text", "post text"),
    "url": ("url", "link", "urls", "links", "article url", "article link"),
    "date": ("date", "published", "date published", "publish date"),
    "label": ("label", "class", "verdict"),
    "tweets": ("tweets",),
    "evidence": ("evidence",),
}
# These often hold a number or an id, so beside a title they are the text only if they hold several words.
_LAST_RESORTS = ("post", "tweet", "message", "statement", "story")


@dataclass(frozen=True)
class Row:
    """The fields found at `place`, or the `problem` that kept them from being read. `cells` is the row as written."""

    place: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    problem: str | None = None
    cells: Mapping[str, Any] = field(default_factory=dict, compare=False)


def plain_name(name: object) -> str:
    return " ".join(str(name).replace("_", " ").replace("-", " ").casefold().split())


def names_for(columns: Columns | None) -> dict[str, tuple[str, ...]]:
    own = {key.casefold(): plain_name(name) for key, name in (columns or {}).items()}
    if unknown := own.keys() - _NAMES.keys():
        raise InputError(f"--column names {min(unknown)!r}, which is no field; use {', '.join(_NAMES)}.")
    return {
        key: (*([own[key]] if key in own else []), *(name for name in usual if name not in own.values()))
        for key, usual in _NAMES.items()
    }


def content_names(columns: Columns | None) -> set[str]:
    """A header must have one of these."""
    names = names_for(columns)
    return {*names["title"], *names["text"], *names["url"], *_LAST_RESORTS}


def named_row(place: str, value: object, columns: Columns | None = None) -> Row:
    if not isinstance(value, Mapping):
        return Row(place, problem='expected an object such as {"text": "..."}')
    given = {plain_name(key): cell for key, cell in value.items() if cell is not None and cell != ""}
    names = names_for(columns)
    # A column that the user has named is the only one for its field, even in a row where it is empty.
    present = set(map(plain_name, value))
    names |= {key: names[key][:1] for key in map(str.casefold, columns or ()) if names[key][0] in present}
    if present.isdisjoint(names["text"]):
        alone = present.isdisjoint(names["title"])
        names["text"] = tuple(name for name in _LAST_RESORTS if alone or str(given.get(name)).count(" ") > 2)
    fields = {key: given[name] for key, options in names.items() for name in options[::-1] if name in given}
    return Row(place, fields, cells=value)
