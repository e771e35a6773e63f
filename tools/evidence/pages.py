"""The pages behind the most promising snippets. A snippet often quotes a rumour, and stops short of the ruling."""

import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from time import monotonic

from dkfnd.errors import PageError, StoppedError
from dkfnd.item import Evidence, NewsItem
from dkfnd.report import Claim
from dkfnd.tools.presenting.wording import counted
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.sites import BAD, GOOD, Sites
from dkfnd.tools.text.words import coverage

_LEAST_COVERAGE = 0.4
_AT_ONCE = 8


@dataclass(frozen=True)
class PageReader:
    """Only the results of `engines` are fetched: `each` for a claim, and all within `seconds`."""

    read_link: Callable[[NewsItem], NewsItem]
    sites: Sites
    screen: Screen
    engines: Collection[str]
    each: int
    seconds: float

    def __call__(self, item: NewsItem, claims: Sequence[Claim], found: Sequence[Evidence]) -> list[Evidence]:
        """Each page that could be read comes after its snippet, which stays."""
        snippets = [result for result in found if result.source in self.engines and "://" in result.url]
        chosen = {result.url: result for claim in claims for result in self._promising(claim, snippets)}
        pages = self._read(list(chosen.values())) if chosen else {}
        if missed := len(chosen) - len(pages):
            journal.note(f"{counted(missed, 'result page')} could not be read, so only the snippet was.")
        # A page may show a date that its snippet did not.
        objection = self.screen.objections(item, copies=True)
        late = {url for url, page in pages.items() if objection(page)}
        return [
            one for result in found if result.url not in late for one in (result, pages.pop(result.url, None)) if one
        ]

    def _promising(self, claim: Claim, snippets: Sequence[Evidence]) -> list[Evidence]:
        ranked = {}
        for result in snippets:
            standing, shared = (
                self.sites.of(result.url).standing,
                coverage(claim.statement, f"{result.title} {result.text}"),
            )
            if standing not in BAD and shared >= _LEAST_COVERAGE:
                ranked[result.url] = (shared + (standing == "fact_checker") + (standing in GOOD) / 2, result)
        return [result for _, result in sorted(ranked.values(), key=lambda pair: -pair[0])[: self.each]]

    def _read(self, results: Sequence[Evidence]) -> dict[str, Evidence]:
        pool, late = ThreadPoolExecutor(_AT_ONCE, "dkfnd-pages"), threading.Event()
        reading, deadline = [pool.submit(self._page, result, late) for result in results], monotonic() + self.seconds
        try:
            while wait(reading, timeout=0.1).not_done and monotonic() < deadline:
                journal.stop_if_asked()
            return {page.url: page for future in reading if future.done() and (page := future.result())}
        finally:
            late.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _page(self, result: Evidence, late: threading.Event) -> Evidence | None:
        try:
            with journal.keeping(journal.Journal(stop=late)):
                page = self.read_link(NewsItem(url=result.url))
        except (PageError, StoppedError):
            return None
        return result.model_copy(update={"text": page.text, "title": page.title, "date": result.date or page.date})
