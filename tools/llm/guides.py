"""The shapes of reply that a local model is held to: JSON of a schema, one of two words, and a reasoned verdict."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

import torch
from llguidance import LLMatcher, LLTokenizer
from torch import Tensor

from dkfnd.prompts.determine import Answer, opinion
from dkfnd.prompts.reply import Question
from dkfnd.report import Opinion
from dkfnd.tools.llm.base import Sampling
from dkfnd.tools.llm.decoding import Sampler
from dkfnd.tools.runtime import journal

_LAYOUT = {
    "whitespace_flexible": False,
    "item_separator": ", ",
    "key_separator": ": ",
    "json_allowed_escapes": 'n"\\',
}
_SHORTEST_REASON = 4
# The prompts ask for two or three sentences, and small models do not stop by themselves.
_SENTENCES = 3
_SENTENCE_END = re.compile(r"(?<=[^\sA-Z.]{3})[.!?][\"”’)]?(?=\s|$)")


class JsonGuide:
    """Allows only tokens that keep the reply within its schema. At the token limit it closes what is open."""

    def __init__(self, question: Question[Any], vocabulary: LLTokenizer, sampling: Sampling) -> None:
        nothing = f" | {json.dumps(question.nothing)}" if question.nothing else ""
        schema = json.dumps({**question.schema, "x-guidance": _LAYOUT})
        self._matcher = LLMatcher(vocabulary, f"start: value{nothing}\nvalue: %json {schema}", log_level=0)
        self._vocabulary = vocabulary
        self._sampler = Sampler(sampling)
        self._limit = sampling.max_new_tokens
        self._closers = [token for mark in '"]}' for token in vocabulary.tokenize_str(mark)]
        self._tokens: list[int] = []

    def advance(self, logits: Tensor) -> list[int]:
        allowed = torch.frombuffer(bytearray(self._matcher.compute_logit_bias()), dtype=torch.uint8) > 0
        closers = [token for token in self._closers if allowed[token]]
        if closers and len(self._tokens) >= self._limit:
            token = closers[-1]
        else:
            token = self._sampler.pick(logits.masked_fill(~allowed[: len(logits)], -torch.inf))
        self._matcher.consume_token(token)
        dictated = self._matcher.compute_ff_tokens()
        self._matcher.consume_tokens(dictated)
        self._tokens += [token, *dictated]
        return [] if self._matcher.is_stopped() else [token, *dictated]

    def text(self) -> str:
        return self._vocabulary.decode_str(self._tokens)


class VerdictGuide:
    """Starts where the openings part. Their first tokens give the probability; the reason is sampled.

    `bias` is taken off the log `odds` of "fake". With `None`, those odds are all that is wanted.
    """

    def __init__(
        self,
        openings: Mapping[Answer, list[int]],
        stops: list[int],
        to_text: Callable[[list[int]], str],
        sampling: Sampling,
        bias: float | None,
    ) -> None:
        self.odds, self._bias = 0.0, bias
        self._openings, self._stops, self._to_text = openings, stops, to_text
        self._sampler = Sampler(sampling)
        self._limit = sampling.max_new_tokens
        self._p_fake: float | None = None
        self._label: Answer = "real"
        self._reason: list[int] = []
        self._streamed = 0

    def advance(self, logits: Tensor) -> list[int]:
        if self._p_fake is None:
            self.odds = float(logits[self._openings["fake"][0]] - logits[self._openings["real"][0]])
            if self._bias is None:
                return []
            self._p_fake = float(torch.tensor(self.odds - self._bias).sigmoid())
            self._label = "fake" if self.odds > self._bias else "real"
            return self._openings[self._label]
        if len(self._reason) < _SHORTEST_REASON:
            logits[self._stops] = -torch.inf
        token = self._sampler.pick(logits)
        if token in self._stops:
            return []
        self._reason.append(token)
        text = self._to_text(self._reason).lstrip()
        # Half of a character may be all that a token holds.
        if not text.endswith("\ufffd"):
            journal.stream(text[self._streamed :])
            self._streamed = len(text)
        paragraph_over = re.search(r"[.!?]\W?\n\n", text)
        done = paragraph_over or len(_SENTENCE_END.findall(text)) >= _SENTENCES or len(self._reason) >= self._limit
        return [] if done else [token]

    def opinion(self) -> Opinion:
        assert self._p_fake is not None
        return opinion(self._label, self._to_text(self._reason), round(self._p_fake, 4))
