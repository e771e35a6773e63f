"""An item's key concepts: C' in equation 1."""

import json
from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import NewsItem
from dkfnd.prompts.detect import concept_scores
from dkfnd.tools import journal
from dkfnd.tools.cache import Cache
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.mentions import Mentions

# As many as the paper's 256 new tokens can score.
_CANDIDATES = 15
_ARTICLE_CHARACTERS = 3000


@dataclass(frozen=True)
class SalientConcepts:
    """Ranked by how early and how often they come, with no LLM."""

    mentions: Mentions
    count: int

    def __call__(self, item: NewsItem) -> list[str]:
        return self.mentions.concepts("\n".join([item.article[:_ARTICLE_CHARACTERS], *item.tweets]), self.count)


@dataclass(frozen=True)
class LlmConcepts:
    """Ranked by the LLM's scores. Salience chooses the candidates and breaks ties."""

    mentions: Mentions
    llm: LanguageModel
    count: int
    item_tokens: int
    cache: Cache | None = None

    def __call__(self, item: NewsItem) -> list[str]:
        candidates = SalientConcepts(self.mentions, _CANDIDATES)(item)
        if len(candidates) < 2:
            return candidates
        question = concept_scores(item, candidates, self.item_tokens)
        cache = self.cache if self.llm.identity else None
        key = ("concept scores", self.llm.identity, question.prompt.fingerprint)
        if cache and (stored := cache.get(*key)):
            scores: dict[str, float] = json.loads(stored)
        else:
            (answer,) = self.llm.answer([question])
            if isinstance(answer, ReplyError):
                journal.note(f"Concepts are ranked by position and frequency alone. {answer}")
                return candidates[: self.count]
            scores = answer
            if cache:
                cache.put(json.dumps(scores).encode(), *key)
        return sorted(candidates, key=lambda concept: -scores.get(concept, 0.0))[: self.count]
