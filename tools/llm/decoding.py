"""Decodes a batch of replies, each steered by its own guide.

`generate` takes one token a row at each step. Here a guide may hand back many, so text that the format
dictates costs one forward pass, and a shared opening of the prompts is read once.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Protocol

import torch
from torch import Tensor
from transformers import DynamicCache, PreTrainedModel

from dkfnd.tools.llm.base import Sampling
from dkfnd.tools.models import cores
from dkfnd.tools.runtime import journal

_CPU_TOKENS = 192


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


def decode(model: PreTrainedModel, prompts: Sequence[list[int]], guides: Sequence[Guide]) -> None:
    """Each step is one turn on the cores, so that other work and a stop get in between."""
    steps = _steps(model, prompts, guides)
    while cores.run(lambda: next(steps, False)):
        pass


@torch.inference_mode()
def _steps(model: PreTrainedModel, prompts: Sequence[list[int]], guides: Sequence[Guide]) -> Iterator[bool]:
    cache = DynamicCache(config=model.config)
    seen = torch.zeros((1, 0), dtype=torch.long, device=model.device)
    shared = shared_length([prompt[:-1] for prompt in prompts]) if len(prompts) > 1 else 0
    if shared:
        _, seen = _feed(model, [prompts[0][:shared]], cache, seen)
        cache.batch_repeat_interleave(len(prompts))
    seen = seen.expand(len(prompts), -1)
    pending = [prompt[shared:] for prompt in prompts]
    while True:
        logits, seen = _feed(model, pending, cache, seen)
        if not logits.amax(dim=1).isfinite().all():
            raise FloatingPointError("its scores overflowed")
        pending = [guide.advance(row) for guide, row in zip(guides, logits, strict=True)]
        live = [row for row, tokens in enumerate(pending) if tokens]
        if not live:
            return
        if len(live) < len(guides):
            cache.batch_select_indices(torch.tensor(live, device=model.device))
            seen, pending, guides = seen[live], [pending[row] for row in live], [guides[row] for row in live]
        yield True


def shared_length(sequences: Sequence[Sequence[int]]) -> int:
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False)))


def _feed(
    model: PreTrainedModel, rows: Sequence[list[int]], cache: DynamicCache, seen: Tensor
) -> tuple[Tensor, Tensor]:
    """Rows are padded on the left. Padding stays in the cache, masked, and takes up no position."""
    width = max(map(len, rows))
    tokens = torch.tensor([[0] * (width - len(row)) + row for row in rows], device=model.device)
    real = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in rows], device=model.device)
    seen = torch.cat([seen, real], dim=1)
    positions = (seen.cumsum(dim=1) - 1).clamp(min=0)[:, -width:]
    journal.count_tokens(sum(map(len, rows)))
    # A long prompt goes in pieces, whose attention scores a CPU can hold near at hand.
    step = max(1, _CPU_TOKENS // len(rows)) if model.device.type == "cpu" else width
    for start in range(0, width, step):
        journal.stop_if_asked()
        end = min(start + step, width)
        output = model(
            input_ids=tokens[:, start:end],
            attention_mask=seen[:, : seen.shape[1] - width + end],
            position_ids=positions[:, start:end],
            cache=cache,
            use_cache=True,
            logits_to_keep=1,
        )
    return output.logits[:, -1].float().cpu(), seen
