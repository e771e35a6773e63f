"""Groups texts that are one story in slightly different words."""

import heapq
import zlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from dkfnd.tools.text.words import words

_CHARACTERS = 3000
_SHARED = 0.6
_KEYS = 8
# Bounds the work where thousands of texts share a stock phrase.
_CANDIDATES_A_KEY = 20


def near_duplicates(texts: Iterable[str]) -> list[list[int]]:
    """Positions, in groups. A text joins the first earlier leader with which it shares most of its word pairs."""
    groups: list[list[int]] = []
    leaders: list[frozenset[int]] = []
    index: dict[int, list[int]] = defaultdict(list)
    for position, text in enumerate(texts):
        found = words(text[:_CHARACTERS])
        pairs = frozenset(zlib.crc32(f"{one} {other}".encode()) for one, other in pairwise(["", *found]))
        # Texts that share most of their pairs all but surely share one of the few with the smallest hashes.
        keys = heapq.nsmallest(_KEYS, pairs)
        candidates = sorted({group for key in keys for group in index[key][-_CANDIDATES_A_KEY:]})
        home = next((g for g in candidates if len(pairs & leaders[g]) >= _SHARED * len(pairs | leaders[g])), None)
        if home is None:
            for key in keys:
                index[key].append(len(groups))
            groups.append([position])
            leaders.append(pairs)
        else:
            groups[home].append(position)
    return groups
