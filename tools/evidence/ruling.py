"""A served LLM's ruling on a claim, from all its sources with their dates and standing."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import NewsItem
from dkfnd.prompts.claim import Ruling, ruling_on
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.evidence.pooling import Weights
from dkfnd.tools.evidence.reading import Reader, Reading, as_read
from dkfnd.tools.evidence.verifier import Weighed
from dkfnd.tools.evidence.witness import Witness
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.languages import ByLanguage

_CLEARLY = 0.85

SearchAgain = Callable[[NewsItem, Claim], Sequence[JudgedEvidence]]


@dataclass(frozen=True)
class ByRuling:
    """It must name a passage that may count, and which the entailment model does not read the other way.

    Where the central claim is left open, it may have one more search, if there is a source to ask. `turns` limits
    the rulings that are awaited at once, over all items and their claims.
    """

    llm: LanguageModel
    turns: threading.Semaphore
    weights: ByLanguage[Weights]
    read: Reader
    search_again: SearchAgain | None = None

    def __call__(self, item: NewsItem, reading: Reading) -> tuple[Weighed, Reading]:
        claim = reading.claim
        search_again = self.search_again if claim.central else None
        ruling = self._ruling(item, reading, may_search=search_again is not None)
        if search_again and ruling.finding == "not_enough" and ruling.search:
            journal.note(f"The LLM asked for one more search: “{ruling.search}”.")
            known = [witness.passage for witness in reading.witnesses]
            seen = {(passage.quote, passage.url) for passage in known}
            found = search_again(item, claim.model_copy(update={"query": ruling.search}))
            last = max(passage.rank for passage in known)
            if new := [p.model_copy(update={"rank": last + p.rank}) for p in found if (p.quote, p.url) not in seen]:
                reading = self.read(item, claim, [*known, *new])
                ruling = self._ruling(item, reading, may_search=False)
        return self._guarded(ruling, reading), reading

    def _ruling(self, item: NewsItem, reading: Reading, *, may_search: bool) -> Ruling:
        passages = [
            {
                "text": as_read(one.passage, reading.claim),
                "site": one.passage.site.name or one.passage.source,
                "standing": "trusted"
                if one.is_trusted and one.passage.site.standing == "unknown"
                else one.passage.site.standing,
                "date": one.passage.date[:40] or "unknown",
            }
            for one in _shown(reading)
        ]
        if not (passages or may_search):
            return Ruling("not_enough", None, "")
        question = ruling_on(reading.claim.statement, passages, item.date, may_search=may_search)
        with journal.holding(self.turns):
            (ruling,) = self.llm.answer([question])
        if isinstance(ruling, ReplyError):
            raise ruling
        return ruling

    def _guarded(self, ruling: Ruling, reading: Reading) -> Weighed:
        chances = self.weights(*reading.languages).chances(reading)
        remark = f"In the LLM's words: {' '.join(ruling.reason.split())[:400]}" if ruling.reason.strip() else ""
        if ruling.passage is None:
            return Weighed("not_enough", chances, remark)
        witness, refuted = _shown(reading)[ruling.passage], ruling.finding == "refuted"
        if (witness.entails if refuted else witness.against + witness.relays) > _CLEARLY:
            return Weighed("not_enough", chances, "The LLM and the entailment model read the same passage differently.")
        if witness.is_bad:
            return Weighed("not_enough", chances, "The LLM relied on a site whose word does not count.")
        return Weighed(ruling.finding, chances, remark, witness)


def _shown(reading: Reading) -> list[Witness]:
    return [witness for witness in reading.witnesses if not witness.caveat]
