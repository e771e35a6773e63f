"""The LLM's three verdicts: equations 8, 9 and 10."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.item import Neighbour, NewsItem
from dkfnd.prompts import determine
from dkfnd.prompts.prompt import Prompt
from dkfnd.report import JudgedEvidence, Opinion
from dkfnd.tools import journal
from dkfnd.tools.evidence_judge import with_title
from dkfnd.tools.llm.base import LanguageModel


@dataclass(frozen=True)
class LlmDetermination:
    """A verdict whose probability is under `certainty` becomes "unverified"; at 0, none does."""

    llm: LanguageModel
    item_tokens: int
    certainty: float = 0.0

    def from_examples(self, item: NewsItem, examples: Sequence[Neighbour]) -> Opinion:
        return self._decide(determine.from_examples(item, examples, self.item_tokens))

    def from_evidence(self, item: NewsItem, evidence: Sequence[JudgedEvidence]) -> Opinion:
        return self._decide(determine.from_evidence(item, list(map(with_title, evidence)), self.item_tokens))

    def from_opinions(self, item: NewsItem, inside: Opinion, outside: Opinion) -> Opinion:
        return self._decide(determine.from_opinions(item, inside, outside, self.item_tokens))

    def _decide(self, prompt: Prompt) -> Opinion:
        opinion = self.llm.decide(prompt)
        if opinion.p_fake is None:
            journal.note(f"{self.llm.name} gives no token probabilities, so its verdicts have no p_fake.")
            return opinion
        journal.note("The LLM's probabilities are not calibrated, and its reasons are its own words, unchecked.")
        chance = opinion.p_fake if opinion.verdict == "fake" else 1 - opinion.p_fake
        if chance >= self.certainty:
            return opinion
        explanation = f"The model leans to {opinion.verdict} ({chance:.0%}), which is too unsure to settle it."
        return Opinion(verdict="unverified", p_fake=opinion.p_fake, explanation=explanation)
