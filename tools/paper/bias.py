"""A small model favours one verdict whatever it is shown. This is by how much, in log odds of "fake"."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from dkfnd.item import Example, NewsItem
from dkfnd.prompts.determine import VerdictPrompts
from dkfnd.prompts.prompt import Prompt
from dkfnd.report import Opinion
from dkfnd.tools.examples.neighbours import CLASSES
from dkfnd.tools.llm.base import LanguageModel

_TRIED_OF_A_CLASS = 8
_NOTHING = "N/A"


def with_examples(llm: LanguageModel, prompts: VerdictPrompts, shown: int, examples: Sequence[Example]) -> float:
    """Midway between its odds on a few fake and a few real examples, each judged by `shown` others of each class."""
    ordered = sorted(examples, key=lambda example: example.item.fingerprint)
    groups = [[example for example in ordered if example.label == label][:_TRIED_OF_A_CLASS] for label in CLASSES]

    def prompt_for(at: int, example: Example) -> Prompt:
        others = ([one for one in (*group[at + 1 :], *group[: at + 1]) if one is not example] for group in groups)
        return prompts.from_examples(example.item, [one for group in others for one in group[:shown]])

    return fmean(_mean_odds(llm, (prompt_for(*placed) for placed in enumerate(group))) for group in groups)


def with_documents(llm: LanguageModel, prompts: VerdictPrompts) -> float:
    """Its odds on a prompt with no content (Zhao et al., 2021)."""
    return _mean_odds(llm, [prompts.from_evidence(NewsItem(text=_NOTHING), [_NOTHING] * 2)])


def with_opinions(llm: LanguageModel, prompts: VerdictPrompts, *, simplified: bool) -> float:
    sides = [Opinion(verdict=label, explanation=_NOTHING) for label in CLASSES]
    either_way = (
        prompts.from_opinions(NewsItem(text=_NOTHING), *s, simplified=simplified) for s in (sides, sides[::-1])
    )
    return _mean_odds(llm, either_way)


def _mean_odds(llm: LanguageModel, prompts: Iterable[Prompt]) -> float:
    found = []
    for prompt in prompts:
        if (odds := llm.odds(prompt)) is None:
            return 0.0
        found.append(odds)
    return fmean(found)
