"""The default preset's last word, when the examples and the evidence differ."""

from dkfnd.item import NewsItem
from dkfnd.report import Inside, Opinion, Outside


def weigh_sides(item: NewsItem, inside: Inside, outside: Outside) -> Opinion:
    """Clear evidence outweighs resemblance. A guess from evidence yields only to examples that apply and are surer."""
    if not outside.guess:
        reason = "A source speaks to the claim itself, while the examples show only how the item is written."
        return _siding_with(outside, reason)
    if inside.guess and outside.p_fake is not None:
        return _siding_with(outside, "No source settles the claim, but the examples do not apply to it at all.")
    if _sureness(outside) > _sureness(inside):
        return _siding_with(outside, "No source settles the claim, but the evidence leans further than the examples.")
    return _siding_with(inside, "No source settles the claim, and the examples lean further than the evidence.")


def _sureness(side: Opinion) -> float:
    return 0.0 if side.p_fake is None else abs(side.p_fake - 0.5)


def _siding_with(side: Opinion, reason: str) -> Opinion:
    return Opinion(verdict=side.verdict, p_fake=side.p_fake, explanation=f"{reason} {side.explanation}")
