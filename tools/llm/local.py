"""A Hugging Face chat model on this machine. Its replies are constrained, and its verdicts scored."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from dkfnd.errors import ReplyError
from dkfnd.prompts.determine import OFFERED
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question
from dkfnd.report import Opinion
from dkfnd.tools.llm.base import Sampling
from dkfnd.tools.models.hub import load_model, load_once, model_identity, quietly
from dkfnd.tools.runtime import journal

if TYPE_CHECKING:
    from dkfnd.tools.llm.checkpoint import ChatCheckpoint
    from dkfnd.tools.llm.guides import VerdictGuide

T = TypeVar("T")

_BATCH = 8
# Room for the chat template, and for closing a structure that is open when the token limit is reached.
_SPARE_TOKENS = 192


class LocalModel:
    """Nothing is loaded, torch included, until the first question."""

    def __init__(
        self, model: str, sampling: Sampling, *, device: str | None, context: int | None, integers: bool = True
    ) -> None:
        self._integers = integers
        self.name = f"hf:{model}"
        self._model, self._sampling, self._device, self._context = model, sampling, device, context

    @property
    def identity(self) -> str:
        return f"{self.weights} {self._sampling}"

    @property
    def weights(self) -> str:
        """All that a score depends on."""
        return f"{model_identity(self._model, '--llm')} {self._context} integers={self._integers}"

    def answer(self, questions: Sequence[Question[T]]) -> list[T | ReplyError]:
        return [
            answer
            for start in range(0, len(questions), _BATCH)
            for answer in self._answer_batch(questions[start : start + _BATCH])
        ]

    def odds(self, prompt: Prompt) -> float:
        return self._judged(prompt, None).odds

    def decide(self, prompt: Prompt, bias: float = 0.0) -> Opinion:
        guide = self._judged(prompt, bias)
        journal.count_llm_call(parsed=True)
        return guide.opinion()

    def _judged(self, prompt: Prompt, bias: float | None) -> "VerdictGuide":
        checkpoint, text = self._checkpoint(), self.render(prompt)
        from dkfnd.tools.llm.decoding import shared_length
        from dkfnd.tools.llm.guides import VerdictGuide

        # Tokenized with the prompt, because the tokens of a word depend on what stands before it.
        whole = {label: checkpoint.conversation(text, f"{words} Reason:") for label, words in OFFERED.items()}
        fork = shared_length(list(whole.values()))
        openings = {label: tokens[fork:] for label, tokens in whole.items()}
        guide = VerdictGuide(openings, checkpoint.stops, checkpoint.to_text, self._sampling, bias)
        checkpoint.run([whole["fake"][:fork]], [guide])
        return guide

    def load(self) -> None:
        self._checkpoint()

    def _answer_batch(self, questions: Sequence[Question[T]]) -> list[T | ReplyError]:
        checkpoint = self._checkpoint()
        from dkfnd.tools.llm.guides import JsonGuide

        try:
            prompts = [checkpoint.conversation(self.render(question.prompt)) for question in questions]
        except ReplyError as error:
            return [error] * len(questions)
        guides = [JsonGuide(question, checkpoint.vocabulary, self._sampling) for question in questions]
        checkpoint.run(prompts, guides)
        answers: list[T | ReplyError] = []
        for question, guide in zip(questions, guides, strict=True):
            try:
                answers.append(question.parse(guide.text()))
            except ValueError as problem:
                answers.append(ReplyError(f"The reply of {self.name} is unusable: {problem}."))
            journal.count_llm_call(parsed=not isinstance(answers[-1], ReplyError))
        return answers

    def render(self, prompt: Prompt) -> str:
        checkpoint = self._checkpoint()
        context = min(self._context or checkpoint.context, checkpoint.context)
        return prompt.render(checkpoint, context - self._sampling.max_new_tokens - _SPARE_TOKENS)

    def _checkpoint(self) -> "ChatCheckpoint":
        def load(folder: str) -> "ChatCheckpoint":
            from dkfnd.tools.llm.checkpoint import ChatCheckpoint

            with quietly():
                return ChatCheckpoint(self._model, folder, self._device, integers=self._integers)

        key = ("chat", self._model, self._device, self._integers)
        return load_once(key, lambda: load_model(self._model, "--llm", load))
