"""Decodes the replies of all the items in flight together, each steered by its own guide.

`generate` takes one token a row at each step. Here a guide may hand back many, so text that the format dictates costs
one forward pass, and a shared opening of the prompts is read once. Reading a prompt is bound by arithmetic and writing
by memory, so each step reads a piece of one prompt, and the replies that are being written ride along.
"""

import threading
from collections.abc import Sequence
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Protocol

import torch
from torch import Tensor
from transformers import PreTrainedModel

from dkfnd.tools.llm.attention import Memory, Reader
from dkfnd.tools.llm.base import Sampling
from dkfnd.tools.models import cores
from dkfnd.tools.runtime import journal

# A long prompt goes in pieces, whose attention scores a CPU can hold near at hand.
_CPU_TOKENS, _GPU_TOKENS = 192, 4096
# No further prompt is begun while so many tokens are remembered.
_TOKENS_HELD = 3500


class Guide(Protocol):
    def advance(self, logits: Tensor) -> list[int]:
        """Given the scores of the next token, the tokens that come next; none when the reply is whole."""


class Sampler:
    """Temperature, top-k and top-p. Each reply has its own generator, so no other work changes it."""

    def __init__(self, sampling: Sampling) -> None:
        self._sampling = sampling
        self._generator = torch.Generator().manual_seed(sampling.seed)

    def pick(self, logits: Tensor) -> int:
        if self._sampling.temperature == 0:
            return int(logits.argmax())
        best, tokens = logits.topk(min(self._sampling.top_k, len(logits)))
        chances = (best / self._sampling.temperature).softmax(dim=0)
        chances[chances.cumsum(dim=0) - chances >= self._sampling.top_p] = 0
        return int(tokens[torch.multinomial(chances, 1, generator=self._generator)])


@dataclass(eq=False)
class _Reply:
    """It goes on from `opening`, once that is read. `context` is its item's, whichever item's turn it is."""

    pending: list[int]
    guide: Guide | None
    opening: "_Reply | None" = None
    memory: Memory | None = None
    context: Context = field(default_factory=copy_context)
    writing: bool = False
    overflowed: bool = False


class Decoder:
    def __init__(self, model: PreTrainedModel) -> None:
        self._read, self._piece = Reader(model), _CPU_TOKENS if model.device.type == "cpu" else _GPU_TOKENS
        self._replies: list[_Reply] = []
        self._lock = threading.Lock()

    def __call__(self, prompts: Sequence[list[int]], guides: Sequence[Guide]) -> None:
        """Each step is one turn on the cores, so that other work and a stop get in between."""
        shared = shared_length([prompt[:-1] for prompt in prompts]) if len(prompts) > 1 else 0
        opening = _Reply(prompts[0][:shared], None) if shared else None
        own = [_Reply(prompt[shared:], guide, opening) for prompt, guide in zip(prompts, guides, strict=True)]
        own = [opening, *own] if opening else own
        with self._lock:
            self._replies += own
        try:
            while any(reply.pending for reply in own):
                cores.run(self._step)
        finally:
            with self._lock:
                self._replies = [reply for reply in self._replies if reply not in own]
        if any(reply.overflowed for reply in own):
            raise FloatingPointError("its scores overflowed")

    @torch.inference_mode()
    def _step(self) -> None:
        with self._lock:
            live = [reply for reply in self._replies if reply.pending]
        batch = [reply for reply in live if reply.writing]
        room = sum(reply.memory.length for reply in batch if reply.memory) < _TOKENS_HELD
        batch += [reply for reply in live if not reply.writing and (room or reply.memory)][:1]
        for reply in batch:
            if reply.memory is None:
                reply.memory = reply.opening.memory.copy() if reply.opening and reply.opening.memory else Memory()
        pieces = [reply.pending[: self._piece] for reply in batch]
        scores = self._read(pieces, [reply.memory for reply in batch if reply.memory]) if batch else ()
        for reply, piece, logits in zip(batch, pieces, scores, strict=True):
            reply.context.run(_advance, reply, len(piece), logits)


def _advance(reply: _Reply, read: int, logits: Tensor) -> None:
    journal.count_tokens(read)
    if (rest := reply.pending[read:]) or reply.guide is None:
        reply.pending = rest
        return
    reply.writing, reply.overflowed = True, not logits.max().isfinite()
    reply.pending = [] if reply.overflowed else reply.guide.advance(logits)
    if not reply.pending:
        reply.memory = None


def shared_length(sequences: Sequence[Sequence[int]]) -> int:
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False)))
