"""What is known of the site that a passage is from.

`sites_written.tsv` is model-written. `sites_cred1.tsv` holds the satire, fake and conspiracy entries of CRED-1
(aloth/cred-1, CC BY 4.0), with the last two joined as "unreliable".
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, cast, get_args

from dkfnd.errors import InputError
from dkfnd.report import Site, Standing
from dkfnd.tools.readers.row import plain_name
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.text.addresses import address_of

GOOD: frozenset[Standing] = frozenset({"trusted", "fact_checker", "official", "established", "reference"})
# Nothing that these say counts, either way.
BAD: frozenset[Standing] = frozenset({"platform", "unreliable", "satire"})

_WORDS: dict[str, Standing] = {
    **{plain_name(standing): standing for standing in get_args(Standing)},
    **dict.fromkeys(("trust", "reliable", "good"), "trusted"),
    **dict.fromkeys(("distrust", "distrusted", "untrusted", "bad", "fake", "conspiracy"), "unreliable"),
    **dict.fromkeys(("mixed", "rumor", "rumour"), "tabloid"),
}
_BY_SCORE: tuple[tuple[float, Standing], ...] = (
    (0.7, "established"),
    (0.55, "unknown"),
    (0.35, "tabloid"),
    (0, "unreliable"),
)
_SITE_COLUMNS = ("domain", "site", "host", "url", "link")
_STANDING_COLUMNS = ("standing", "category", "trust", "score", "pc1")


class Sites:
    """The user's lists win over the bundled ones, and a later list over an earlier."""

    def __init__(self, own_lists: Sequence[str] = ()) -> None:
        self._own = dict(entry for name in own_lists for entry in _entries(Path(name).expanduser()))

    def of(self, url: str) -> Site:
        address = address_of(url)
        if "." not in address.host:
            return Site()
        labels, folders = address.host.split(".")[-8:], address.path.casefold().split("/")[:5]
        hosts = [".".join(labels[start:]) for start in range(len(labels))]
        # The most specific entry counts: a paper's humour section before the paper.
        keys = ["/".join([host, *folders[1:end]]) for host in hosts for end in range(len(folders), 0, -1)]
        bundled: Standing = next((_bundled()[key] for key in keys if key in _bundled()), "unknown")
        own = next((self._own[key] for key in keys if key in self._own), bundled)
        return Site(name=address.site, standing=own if isinstance(own, str) else _scored(own, bundled))


def _scored(score: float, bundled: Standing) -> Standing:
    """A score says how good a publisher is, and not what it is: satire and platforms stay so whatever they score."""
    standing = next(standing for least, standing in _BY_SCORE if score >= least)
    return bundled if bundled in ("satire", "platform") or {standing, bundled} <= GOOD else standing


@cache
def _bundled() -> dict[str, Standing]:
    tables = (files("dkfnd.tools.search").joinpath(f"sites_{name}.tsv") for name in ("cred1", "written"))
    rows = (line.split("\t") for table in tables for line in table.read_text(encoding="utf-8").splitlines()[1:])
    return {domain: cast(Standing, standing) for domain, standing in rows}


def _entries(path: Path) -> Iterator[tuple[str, Standing | float]]:
    # The table reader finds a header by its known fields, so each name of the site's column stands for one.
    rows = list(read_rows(path, {"url": "domain", "title": "site", "text": "host"}))
    if not rows:
        raise InputError(f"{path} lists no sites; give it the columns domain and standing.")
    for row in rows:
        cells = {plain_name(name): cell for name, cell in row.cells.items() if cell not in (None, "")}
        address = address_of(_first(cells, _SITE_COLUMNS).removeprefix("*."))
        if row.problem or not address.host or " " in address.host:
            problem = row.problem or "no site; give the file a header with domain and standing"
            raise InputError(f"{path}, {row.place}: {problem}.")
        if (standing := _standing(_first(cells, _STANDING_COLUMNS))) is None:
            raise InputError(
                f"{path}, {row.place}: {address.host} needs a standing, such as trusted, unreliable or satire, "
                "or a score from 0 to 1."
            )
        yield address.host + address.path.casefold(), standing


def _first(cells: Mapping[str, Any], names: Sequence[str]) -> str:
    return next((str(cells[name]).strip() for name in names if name in cells), "")


def _standing(cell: str) -> Standing | float | None:
    try:
        score = float(cell.replace(",", "."))
    except ValueError:
        return _WORDS.get(plain_name(cell))
    return score if 0 <= score <= 1 else None
