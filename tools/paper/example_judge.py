"""Which of the retrieved examples are kept: II' in equation 4."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import Neighbour
from dkfnd.prompts.inside_judge import best_examples
from dkfnd.tools.examples.neighbours import CLASSES
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.runtime import journal


@dataclass(frozen=True)
class LlmExampleJudge:
    """The LLM keeps m of each class. Where it names too few, the nearest fill up."""

    llm: LanguageModel
    keep: int
    item_tokens: int

    def __call__(self, concepts: Sequence[str], found: Sequence[Neighbour]) -> list[Neighbour]:
        groups = {label: [example for example in found if example.label == label] for label in CLASSES}
        judged = [label for label in CLASSES if len(groups[label]) > self.keep]
        questions = [best_examples(groups[label], concepts, self.keep, self.item_tokens) for label in judged]
        for label, answer in zip(judged, self.llm.answer(questions), strict=True):
            if isinstance(answer, ReplyError):
                journal.note_failure(f"The nearest {label} examples were kept unjudged. {answer}")
                continue
            order = dict.fromkeys([*answer, *range(len(groups[label]))])
            groups[label] = [groups[label][position] for position in order]
        return [example for label in CLASSES for example in groups[label][: self.keep]]
