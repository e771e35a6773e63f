"""What the outside says, under either preset, when it has nothing to read."""

from dkfnd.report import Outside
from dkfnd.tools.search.gather import Search

NOT_SOUGHT = Outside(
    verdict="unverified",
    reason="not_sought",
    explanation="No evidence was supplied and search is off; name a source with --search.",
)


def nothing_found(search: Search, sought: str) -> Outside:
    if search.failure:
        return Outside(verdict="error", reason="failed", explanation=search.failure)
    explanation = (
        f"Searching {' and '.join(search.places)} for “{sought}” found nothing; try another source, or supply evidence."
    )
    return Outside(verdict="unverified", reason="no_evidence", explanation=explanation)
