"""Links, reduced to what tells one page or one site from another."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qsl, urlsplit

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_ARCHIVED = re.compile(r"\Ahttps?://web\.archive\.org/web/[^/]+/", re.IGNORECASE)


class Address(NamedTuple):
    host: str
    path: str
    query: frozenset[tuple[str, str]]

    @property
    def site(self) -> str:
        """The domain that one owner holds: bbc.co.uk for news.bbc.co.uk."""
        is_name = self.host.rpartition(".")[2].isalpha()
        return (is_name and _suffixes().privatesuffix(self.host)) or self.host


def address_of(url: str) -> Address:
    """What is left of a link without its scheme, "www", tracking and archive."""
    url = _ARCHIVED.sub("", url[:4000].strip())
    try:
        parts = urlsplit(url if "//" in url else f"//{url}")
    except ValueError:
        return Address("", url, frozenset())
    host = re.sub(r"\A(www|m|amp)\.(?=.+\.)", "", (parts.hostname or "").strip("."))
    query = frozenset(pair for pair in parse_qsl(parts.query) if not pair[0].startswith(("utm_", "fbclid", "gclid")))
    return Address(host, parts.path.rstrip("/").removesuffix("/amp"), query)


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
