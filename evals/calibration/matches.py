"""Fits what ranks earlier fact-checks, and what tells whether one is of the same claim."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from dkfnd.evals.factchecks import Post
from dkfnd.item import Evidence
from dkfnd.tools.factchecks.matching import Matcher, sameness
from dkfnd.tools.factchecks.ranking import Features, MatchWeights, Ranker, log_odds
from dkfnd.tools.factchecks.retrieval import ArchiveSource, as_told
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.text.languages import ENGLISH

Posts = Sequence[tuple[ArchiveSource, Post]]
_PAIRS = Path(__file__).parents[1] / "desk/pairs.jsonl"


def fit_matching(match: Matcher, to_rank: Posts, to_compare: Posts, language: str) -> MatchWeights:
    covers = _fit_covers(match.rankers(language), to_rank, language)
    rank = replace(match.rankers(language), weights=MatchWeights(covers=covers, same_claim={}))
    rows = []
    for source, post in to_compare:
        text = as_told(post.item, "")
        ranked = rank(text, source.nearest(text, language=language))
        # The right check, and the one that would come first without it.
        for right in (True, False):
            for one in [one for one in ranked if (one.check.url in post.links) == right][:1]:
                rows.append((sameness(text, one, match.told(text, one.check, language)), right))
    for pair in (row.cells for row in read_rows(_PAIRS)):
        (one,) = rank(pair["post"], [Evidence(text=pair["claim"])])
        rows.append((sameness(pair["post"], one, match.told(pair["post"], one.check, language)), pair["same"]))
    return MatchWeights(covers=covers, same_claim=_logistic(rows))


def _fit_covers(rank: Ranker, posts: Posts, language: str) -> Features:
    """The order is fitted within each post's candidates. It is then scaled to the log odds of being right."""
    lists = []
    for source, post in posts:
        checks = source.nearest(text := as_told(post.item, ""), language=language)
        lists.append((rank.features(text, checks), np.array([check.url in post.links for check in checks])))
    names = [*lists[0][0][0]]
    tables = [(np.array([[*row.values()] for row in rows]), right) for rows, right in lists if right.any()]

    def loss(weights: np.ndarray) -> float:
        return float(-sum(np.log(softmax(table @ weights)[right].sum()) for table, right in tables))

    # Translated posts share no wording with their checks, and would teach that shared wording counts against one.
    bounds = None if language == ENGLISH else [(0, None)] * len(names)
    order = dict(zip(names, minimize(loss, np.zeros(len(names)), bounds=bounds).x, strict=True))
    scored = [
        ({"order": log_odds(order | {"intercept": 0}, row)}, bool(is_right))
        for rows, right in lists
        for row, is_right in zip(rows, right, strict=True)
    ]
    scale = _logistic(scored)
    return {name: round(weight * scale["order"], 4) for name, weight in order.items()} | {
        "intercept": scale["intercept"]
    }


def _logistic(rows: Sequence[tuple[Mapping[str, float], bool]]) -> Features:
    fitted = LogisticRegression(C=3, max_iter=1000).fit([[*row.values()] for row, _ in rows], [y for _, y in rows])
    weights = zip([*rows[0][0], "intercept"], [*fitted.coef_[0], *fitted.intercept_], strict=True)
    return {name: round(float(weight), 4) for name, weight in weights}
