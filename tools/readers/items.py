"""News items and labelled examples, from rows."""

import logging
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from dkfnd.errors import InputError, PageError
from dkfnd.item import Example, Label, NewsItem
from dkfnd.tools.readers.fakenewsnet import is_fakenewsnet, read_fakenewsnet
from dkfnd.tools.readers.row import Columns, Row
from dkfnd.tools.readers.rows import announced, read_rows

logger = logging.getLogger(__name__)

# Numbers follow section 3 of the paper: y = 1 is fake.
_LABELS: dict[str, Label] = {
    **dict.fromkeys(("fake", "false", "1", "1.0"), "fake"),
    **dict.fromkeys(("real", "true", "0", "0.0"), "real"),
}

Placed = tuple[str, Example]
ReadLink = Callable[[NewsItem], NewsItem]


def item_of(row: Row) -> NewsItem:
    """Raises `InputError`, naming the row."""
    try:
        if row.problem:
            raise InputError(row.problem)
        return NewsItem.of(row.fields)
    except InputError as error:
        raise InputError(f"{row.place}: {error}") from None


def only_item(rows: Iterable[Row]) -> NewsItem:
    found = list(islice(rows, 2))
    if len(found) != 1:
        raise InputError("Found several items; use `dkfnd batch`." if found else "Found no item; give it a text.")
    return item_of(found[0]) if found[0].problem else NewsItem.of(found[0].fields)


def read_labelled(
    path: Path, columns: Columns | None = None, read_link: ReadLink | None = None, *, pass_over: str = ""
) -> list[Placed]:
    """Rows with the label `pass_over` are counted and left out."""
    rows = list(
        read_fakenewsnet(path, columns) if is_fakenewsnet(path) else announced(read_rows(path, columns), str(path))
    )
    kept = [row for row in rows if not pass_over or str(row.fields.get("label")).strip().casefold() != pass_over]
    if len(kept) < len(rows):
        logger.warning("Left out %d rows of %s that are labelled %s.", len(rows) - len(kept), path, pass_over)
    return labelled(kept, str(path), read_link)


def labelled(rows: Iterable[Row], name: str, read_link: ReadLink | None = None) -> list[Placed]:
    """Every row as an example, with its place. One bad row refuses the lot, which it would skew."""
    found, problems, numbered = [], [], False
    for row in rows:
        try:
            item, label = item_of(row), _label_of(row)
            if item.is_link:
                if read_link is None:
                    raise InputError(f"{row.place}: only a link; fetch it into a bank with `dkfnd examples add`")
                item = read_link(item)
            found.append((row.place, Example(item=item.identified(), label=label)))
            numbered |= str(row.fields["label"]).strip()[0].isdigit()
        except InputError as error:
            problems.append(str(error))
        except PageError as error:
            problems.append(f"{row.place}: {error}".rstrip("."))
    refuse(problems, name)
    if not found:
        raise InputError(f"{name} holds no items; give rows with a text and a label.")
    if numbered:
        logger.warning(
            "%s has numbers for labels: 1 is read as fake and 0 as real, as in the paper. "
            "If 0 is fake, give --fake-label 0.",
            name,
        )
    return found


def distinct(placed: Iterable[Placed], name: str) -> list[Example]:
    """Each story once. A repeat would pass for a second witness, in a verdict and in cross-validation."""
    first: dict[str, Placed] = {}
    problems = []
    for place, example in placed:
        earlier_place, earlier = first.setdefault(example.item.wording, (place, example))
        if earlier.label != example.label:
            problems.append(f"{earlier_place} and {place}: one text with both labels; remove one")
    refuse(problems, name)
    return [example for _, example in first.values()]


def as_bank(placed: Sequence[Placed], name: str) -> tuple[Example, ...]:
    """Examples to judge by: distinct, and of both classes."""
    examples = distinct(placed, name)
    if not examples:
        raise InputError(f"{name} holds no examples; add some of each class.")
    if len({example.label for example in examples}) == 1:
        label, missing = ("fake", "real") if examples[0].label == "fake" else ("real", "fake")
        rows = placed[0][0] if len(placed) == 1 else f"{placed[0][0]} to {placed[-1][0]}"
        raise InputError(f"{name} has no {missing} examples ({rows}: all {label}); add some of each class.")
    return tuple(examples)


def refuse(problems: Sequence[str], name: str) -> None:
    if problems:
        more = f" (and {len(problems) - 5} more)" if len(problems) > 5 else ""
        raise InputError(f"{name}, {' | '.join(problems[:5])}{more}.")


def label_in(cell: object) -> Label | None:
    return _LABELS.get(normalize("NFKC", str(cell)).strip().rstrip(".!").casefold())


def _label_of(row: Row) -> Label:
    given = row.fields.get("label")
    if given is None:
        raise InputError(f"{row.place}: no label; give it a 'label' of fake or real")
    if (label := label_in(given)) is None:
        raise InputError(f"{row.place}: unknown label {str(given)[:40]!r}; use fake or real, or --fake-label")
    return label
