"""News items and labelled examples, from rows."""

from collections.abc import Iterable
from pathlib import Path

from dkfnd.errors import InputError
from dkfnd.item import Example, Label, NewsItem
from dkfnd.tools.readers.rows import Row, read_rows

# Numbers follow section 3 of the paper: y = 1 is fake.
_LABELS: dict[str, Label] = {
    **dict.fromkeys(("fake", "false", "1", "1.0"), "fake"),
    **dict.fromkeys(("real", "true", "0", "0.0"), "real"),
}


def item_of(row: Row) -> NewsItem:
    """Raises `InputError`, naming the row."""
    try:
        if row.problem:
            raise InputError(row.problem)
        return NewsItem.of(row.fields)
    except InputError as error:
        raise InputError(f"{row.place}: {error}") from None


def label_of(row: Row) -> Label:
    given = row.fields.get("label")
    if given is None:
        raise InputError(f"{row.place}: no label; give it a 'label' of fake or real")
    if (label := _LABELS.get(str(given).strip().casefold())) is None:
        raise InputError(f"{row.place}: unknown label {str(given)[:40]!r}; use fake or real")
    return label


def read_examples(path: Path) -> list[Example]:
    return examples_of(read_rows(path), str(path))


def examples_of(rows: Iterable[Row], name: str) -> list[Example]:
    """Every row as an example, repeats once. Any bad row refuses the lot: it would skew each verdict."""
    found: dict[str, tuple[str, Example]] = {}
    problems = []
    for row in rows:
        try:
            example = Example(item=item_of(row).identified(), label=label_of(row))
        except InputError as error:
            problems.append(str(error))
            continue
        place, first = found.setdefault(example.item.fingerprint, (row.place, example))
        if first.label != example.label:
            problems.append(f"{place} and {row.place}: one item with both labels; remove one")
    if problems:
        more = f" (and {len(problems) - 3} more)" if len(problems) > 3 else ""
        raise InputError(f"{name}, {' | '.join(problems[:3])}{more}.")
    examples = [example for _, example in found.values()]
    if missing := sorted({"fake", "real"} - {example.label for example in examples}):
        raise InputError(f"{name} has no {' and no '.join(missing)} examples; give at least one of each class.")
    return examples
