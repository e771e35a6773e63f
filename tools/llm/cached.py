"""A language model whose usable replies are kept. A failure is not, so that a later run tries it again."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from dkfnd.errors import ReplyError
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question
from dkfnd.report import Opinion
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.storage.cache import Cache

T = TypeVar("T")


def cached(llm: LanguageModel, cache: Cache) -> LanguageModel:
    return llm if isinstance(llm, CachedModel) else CachedModel(llm, cache)


class CachedModel:
    def __init__(self, llm: LanguageModel, cache: Cache) -> None:
        self.name, self._llm, self._cache = llm.name, llm, cache

    @property
    def identity(self) -> str | None:
        return self._llm.identity

    def answer(self, questions: Sequence[Question[T]]) -> list[T | ReplyError]:
        if not questions or self.identity is None:
            return self._llm.answer(questions)
        keys = [("answer", self.identity, question.prompt.fingerprint, question.schema) for question in questions]
        stored = [self._cache.get(*key) for key in keys]
        unknown = [self._keeping(questions[row], keys[row]) for row, reply in enumerate(stored) if reply is None]
        fresh = iter(self._llm.answer(unknown))
        return [
            next(fresh) if reply is None else question.read(json.loads(reply))
            for question, reply in zip(questions, stored, strict=True)
        ]

    def odds(self, prompt: Prompt) -> float | None:
        if self.identity is None:
            return self._llm.odds(prompt)
        key = ("odds", self.identity, prompt.fingerprint)
        odds: float | None = json.loads(self._cache.fetch(lambda: json.dumps(self._llm.odds(prompt)).encode(), *key))
        return odds

    def decide(self, prompt: Prompt, bias: float = 0.0) -> Opinion:
        if self.identity is None:
            return self._llm.decide(prompt, bias)
        key = ("verdict", self.identity, prompt.fingerprint, bias)
        return Opinion.model_validate_json(
            self._cache.fetch(lambda: self._llm.decide(prompt, bias).model_dump_json().encode(), *key)
        )

    def _keeping(self, question: Question[T], key: tuple[object, ...]) -> Question[T]:
        """The same question, which stores the reply's JSON once it has been read without complaint."""

        def read(value: Any) -> T:
            answer = question.read(value)
            self._cache.put(json.dumps(value).encode(), *key)
            return answer

        return replace(question, read=read)
