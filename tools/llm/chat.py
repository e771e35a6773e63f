"""Any LangChain chat model. It cannot be held to a format, so a bad reply is asked for again."""

import math
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from pydantic import BaseModel, Field, ValidationError

from dkfnd.errors import ReplyError, StoppedError
from dkfnd.prompts.determine import NO_REASON, parse_verdict, verdict_as_json
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, without_thinking
from dkfnd.report import Opinion
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.passages import CHARACTERS_A_TOKEN_AT_MOST

T = TypeVar("T")
# For a reply that is streamed: what may be shown of its text so far.
Live = Callable[[str], str] | None

ATTEMPTS = 3
# Keeps raw replies out of LangGraph's `messages` stream.
QUIET: RunnableConfig = {"tags": ["nostream"]}
_DEFAULT_CONTEXT = 4096
_USUAL_REPLY, _SPARE_TOKENS = 256, 192


class EstimatedTokens:
    """A served model's tokenizer is unknown, so this errs high: six letters or any other mark make a token."""

    _TOKEN = re.compile(r"[A-Za-z]{1,6}|[^A-Za-z ]| {2}")

    def count(self, text: str) -> int:
        return sum(self._cost(match[0]) for match in self._TOKEN.finditer(text))

    def cut(self, text: str, tokens: int) -> str:
        opening = text[: tokens * CHARACTERS_A_TOKEN_AT_MOST]
        for match in self._TOKEN.finditer(opening):
            tokens -= self._cost(match[0])
            if tokens < 0:
                return opening[: match.start()]
        return opening

    @staticmethod
    def _cost(piece: str) -> int:
        return 1 if piece.isascii() else len(piece.encode()) - 1


class ChatModel:
    def __init__(self, model: BaseChatModel, *, max_new_tokens: int, context: int | None) -> None:
        label = getattr(model, "model_name", None) or getattr(model, "model", None)
        self.name = type(model).__name__ + (f":{label}" if isinstance(label, str) else "")
        self._model = model
        # Where the context is only assumed, a longer reply must not eat the evidence.
        self._budget = (context - max_new_tokens if context else _DEFAULT_CONTEXT - _USUAL_REPLY) - _SPARE_TOKENS

    @property
    def identity(self) -> str | None:
        return None

    def answer(self, questions: Sequence[Question[T]]) -> list[T | ReplyError]:
        return [self._answer(question) for question in questions]

    def _answer(self, question: Question[T]) -> T | ReplyError:
        try:
            return self._ask(question, lambda reply: question.parse(reply.text))
        except ReplyError as error:
            return error

    def odds(self, prompt: Prompt) -> float | None:
        """A server chooses its verdict itself."""
        return None

    def decide(self, prompt: Prompt, bias: float = 0.0) -> Opinion:
        question = verdict_as_json(prompt)

        def read(reply: AIMessage) -> Opinion:
            as_json = reply.text.lstrip().startswith("{")
            opinion = question.parse(reply.text) if as_json else parse_verdict(reply.text)
            return opinion.model_copy(update={"p_fake": _p_fake(reply, opinion)})

        return self._ask(question, read, live=_explanation_in if journal.is_watched() else None)

    def write(self, prompt: Prompt, shown: Callable[[str, bool], str]) -> str:
        """Prose. `shown` gives the part of a reply, so far or whole, that may be shown, or raises `ValueError`."""
        live = (lambda text: shown(without_thinking(text), False)) if journal.is_watched() else None
        return self._ask(Question(prompt, {}, str), lambda reply: shown(without_thinking(reply.text), True), live=live)

    def _ask(self, question: Question[Any], read: Callable[[AIMessage], T], *, live: Live = None) -> T:
        text = question.prompt.render(EstimatedTokens(), self._budget)
        if text != question.prompt.render(EstimatedTokens(), sys.maxsize):
            journal.note("Texts were shortened to fit the LLM's context; if it has more, set DKFND_LLM_CONTEXT.")
        problem = reminder = ""
        for attempt in range(ATTEMPTS):
            reply = None
            journal.stop_if_asked()
            try:
                with journal.inside_a_model():
                    reply = self._send(
                        [HumanMessage(text + reminder)], question.schema, attempt, None if attempt else live
                    )
                journal.count_tokens(reply.usage_metadata["total_tokens"] if reply.usage_metadata else 0)
                if is_cut_in_its_thinking(reply):
                    raise ValueError("it was cut off before its answer")
                answer = read(reply)
            except ValueError as error:
                journal.count_llm_call(parsed=False)
                problem = str(error)
                reminder = f"\n\nAn earlier reply was refused because {problem}. Keep to the format."
            else:
                journal.count_llm_call(parsed=True)
                return answer
        if reply and reply.response_metadata.get("finish_reason") == "length":
            problem += ", and it ran out of tokens (raise DKFND_MAX_NEW_TOKENS)"
        raise ReplyError(f"{self.name} gave no usable reply in {ATTEMPTS} tries: {problem}.")

    def _send(self, messages: list[BaseMessage], schema: dict[str, Any], attempt: int, live: Live) -> AIMessage:
        try:
            return relayed(self._model.stream(messages, QUIET), live) if live else self._model.invoke(messages, QUIET)
        except StoppedError:
            raise
        except Exception as error:  # noqa: BLE001 - each provider has its own types, and their text may hold a key
            raise ReplyError(f"The call to {self.name} failed with {type(error).__name__}.") from None


def is_cut_in_its_thinking(reply: AIMessage) -> bool:
    """Without its tags, a reasoning model's working is known by not opening as an answer does."""
    opens_rightly = re.match(r"\W*(?:json\s*)?[\[{]|.{0,40}this is \w+ news", without_thinking(reply.text), re.I | re.S)
    return reply.response_metadata.get("finish_reason") == "length" and not opens_rightly


def _explanation_in(reply: str) -> str:
    """Once a verdict has opened it. Its first word may yet turn out to be a label, such as "Reason:"."""
    explanation = parse_verdict(reply).explanation
    return explanation if " " in explanation and explanation != NO_REASON else ""


def relayed(chunks: Iterable[AIMessage], shown: Callable[[str], str]) -> AIMessage:
    """The whole reply. What may be `shown` of it is passed on as it comes, and nothing else is."""
    whole: Any = None
    sent = ""
    for chunk in chunks:
        journal.stop_if_asked()
        whole = chunk if whole is None else whole + chunk
        try:
            words = shown(whole.text)
        except ValueError:
            continue
        if words.startswith(sent):
            journal.stream(words[len(sent) :])
            sent = words
    if not isinstance(whole, AIMessage):
        raise ValueError("it is empty")
    return whole


class _Token(BaseModel):
    token: str
    logprob: float = Field(le=1e-3)


class _Position(BaseModel):
    token: str
    top_logprobs: list[_Token] | None = None


class _Logprobs(BaseModel):
    content: list[_Position]


def _p_fake(reply: AIMessage, opinion: Opinion) -> float | None:
    """The odds of "fake" against "real" where the verdict was written, if the server tells them."""
    try:
        positions = _Logprobs.model_validate(reply.response_metadata.get("logprobs")).content
    except ValidationError:
        return None
    written, thinks = "", "</think>" in "".join(position.token for position in positions)
    for position in positions if opinion.decided else ():
        thinking = (thinks or "<think>" in written) and "</think>" not in written
        if position.token.strip().casefold() == opinion.verdict and written.rstrip().endswith("is") and not thinking:
            chances: dict[str, float] = defaultdict(float)
            for option in position.top_logprobs or ():
                chances[option.token.strip().casefold()] += math.exp(option.logprob)
            if not chances.get(opinion.verdict):
                return None
            # A label that is not listed may have all the probability that is not accounted for.
            unlisted = max(0.0, 1 - sum(chances.values()))
            fake, real = chances.get("fake", unlisted), chances.get("real", unlisted)
            return round(fake / (fake + real), 4)
        written += position.token.casefold()
    return None
