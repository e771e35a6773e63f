"""A report as a draft of schema.org's ClaimReview, for an editor to finish."""

import json
from typing import Any

from dkfnd.report import Report
from dkfnd.tools.presenting.wording import about_a_check, deciding_claim, for_readers, is_web_link
from dkfnd.tools.text.dates import period_of

_RATINGS = {"fake": ("False", 1), "real": ("True", 5), "partly_false": ("Partly false", 2), "satire": ("Satire", 1)}
_RATED = {"misleading": "Misleading", "mixed": "Partly true", "unproven": "Unproven"}


def as_claim_review(report: Report) -> str:
    """Only evidence earns a rating. The author, the address and the date of publication are the editor's to add."""
    rating: dict[str, Any] = {"@type": "Rating", "alternateName": "Unverified"}
    if report.basis in ("evidence", "both") and not report.outside.guess:
        name, value = _RATINGS.get(report.reason or "") or _RATINGS[report.verdict]
        rating |= {"alternateName": name, "ratingValue": value, "worstRating": 1, "bestRating": 5}
    elif report.reason in _RATED:
        rating["alternateName"] = _RATED[report.reason]
    reviewed: dict[str, Any] = {"@type": "Claim"}
    if is_web_link(report.url):
        reviewed["appearance"] = {"@type": "CreativeWork", "url": report.url}
    if (period := period_of(report.date)) and period.first == period.last:
        reviewed["datePublished"] = period.first.isoformat()
    claim = deciding_claim(report)
    cited = [(about_a_check(check), check.claim, check.url) for check in report.earlier_checks if check.same_claim]
    passages = claim.evidence if claim else report.outside.evidence
    cited += [(passage.title, passage.quote, passage.url) for passage in passages if not passage.rating]
    review = {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "creativeWorkStatus": "Draft",
        "claimReviewed": claim.text if claim else report.headline,
        "itemReviewed": reviewed,
        "reviewRating": rating,
        "reviewBody": for_readers(report.explanation),
        "citation": [
            {"@type": "CreativeWork", "name": name, "text": text} | ({"url": url} if is_web_link(url) else {})
            for name, text, url in cited
        ],
    }
    # It will be pasted into a script element.
    return json.dumps(review, indent=2, ensure_ascii=False).replace("<", "\\u003c") + "\n"
