"""What every step needs of a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from dkfnd.errors import ReplyError
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question
from dkfnd.report import Opinion

T = TypeVar("T")


@dataclass(frozen=True)
class Sampling:
    temperature: float
    top_k: int
    top_p: float
    max_new_tokens: int
    seed: int


class LanguageModel(Protocol):
    """F in the paper's equations."""

    name: str

    @property
    def identity(self) -> str | None:
        """Everything besides the prompt that shapes a reply, or `None` if unknown: then nothing is cached."""

    def answer(self, questions: Sequence[Question[T]]) -> list[T | ReplyError]:
        """An answer to each question, or the failure in its place."""

    def odds(self, prompt: Prompt) -> float | None:
        """The log odds of "fake", from a model whose verdict can be moved by a `bias`."""

    def decide(self, prompt: Prompt, bias: float = 0.0) -> Opinion:
        """Fake or real, with a reason. `bias` is taken off its `odds`. Raises `ReplyError`."""
