"""The LLM's three verdicts: equations 8, 9 and 10."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import Example, NewsItem
from dkfnd.prompts.determine import VerdictPrompts
from dkfnd.prompts.prompt import Prompt
from dkfnd.report import Claim, JudgedEvidence, Opinion, Outside, Unchecked
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.llm.chat import EstimatedTokens
from dkfnd.tools.paper.bias import Bias
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.gather import Search
from dkfnd.tools.text.passages import with_title
from dkfnd.tools.verdict.without_evidence import nothing_found


@dataclass(frozen=True)
class LlmDetermination:
    """`simplified` is the arbiter of appendix C.7. With no examples, there is no `bias` to take off."""

    llm: LanguageModel
    item_tokens: int
    simplified: bool = False
    bias: Bias | None = None

    def from_examples(self, item: NewsItem, examples: Sequence[Example]) -> Opinion:
        leaning = self.bias.inside() if self.bias else 0.0
        return self._decide(self._prompts.from_examples(item, examples), [item.article], leaning)

    def from_evidence(
        self,
        item: NewsItem,
        claims: Sequence[Claim],
        unchecked: Sequence[Unchecked],
        evidence: Sequence[JudgedEvidence],
        search: Search,
    ) -> Outside:
        if not evidence:
            return nothing_found(search, ", ".join(search.concepts))
        passages = list(map(with_title, evidence))
        leaning = self.bias.outside() if self.bias else 0.0
        opinion = self._decide(self._prompts.from_evidence(item, passages), [item.article, *passages], leaning)
        return Outside(**opinion.model_dump(), reason="llm", evidence=tuple(evidence))

    def from_opinions(self, item: NewsItem, inside: Opinion, outside: Opinion) -> Opinion:
        prompt = self._prompts.from_opinions(item, inside, outside, simplified=self.simplified)
        return self._decide(prompt, [item.article], self.bias.arbiter() if self.bias else 0.0)

    @property
    def _prompts(self) -> VerdictPrompts:
        return VerdictPrompts(self.item_tokens)

    def _decide(self, prompt: Prompt, texts: Sequence[str], leaning: float) -> Opinion:
        opinion = self.llm.decide(prompt, leaning)
        if leaning:
            journal.note("The local LLM's leaning to one verdict was measured, and taken off its odds.")
        if any(EstimatedTokens().cut(text, self.item_tokens) != text for text in texts):
            journal.note(f"The LLM read at most {self.item_tokens} tokens of each text (DKFND_ITEM_TOKENS).")
        if not opinion.decided:
            raise ReplyError(f"{self.llm.name} declined to give a verdict: {opinion.explanation}")
        if opinion.p_fake is None:
            journal.note(f"{self.llm.name} gave no token probabilities, so its verdict has no p_fake.")
            return opinion
        journal.note("The LLM's probabilities are not calibrated, and its reasons are its own words, unchecked.")
        chance = opinion.p_fake if opinion.verdict == "fake" else 1 - opinion.p_fake
        if chance < 0.5:
            journal.note(f"The server sampled “{opinion.verdict}”, although the model thought it the less likely.")
        return opinion
