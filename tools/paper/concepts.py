"""An item's key concepts: C' in equation 1."""

from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import NewsItem
from dkfnd.prompts.detect import concept_scores
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.models.mentions import Mentions, SalientConcepts
from dkfnd.tools.runtime import journal

# As many as the paper's 256 new tokens can score.
_CANDIDATES = 15
_ARTICLE_CHARACTERS = 3000


@dataclass(frozen=True)
class LlmConcepts:
    """Ranked by the LLM's scores. Salience chooses the candidates and breaks ties."""

    mentions: Mentions
    llm: LanguageModel
    count: int
    item_tokens: int

    def __call__(self, item: NewsItem) -> list[str]:
        candidates = SalientConcepts(self.mentions, _CANDIDATES, _ARTICLE_CHARACTERS)(item)
        if len(candidates) < 2:
            return candidates
        (scores,) = self.llm.answer([concept_scores(item, candidates, self.item_tokens)])
        if isinstance(scores, ReplyError):
            journal.note_failure(f"Concepts are ranked by position and frequency alone. {scores}")
            return candidates[: self.count]
        return sorted(candidates, key=lambda concept: -scores.get(concept, 0.0))[: self.count]
