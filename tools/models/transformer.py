"""An encoder with its tokenizer, read in batches across items."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import torch
from transformers import AutoTokenizer

from dkfnd.tools.models.batching import Batcher

R = TypeVar("R")
Tokens = dict[str, list[int]]


class _Row(NamedTuple):
    tokens: Tokens
    first_length: int


_CPU_BATCH = 4
_GPU_BATCH = 64


class Transformer(Generic[R]):
    """`read` takes the model, a padded batch and the length of each row's first text, and gives a result for each row.

    On a CPU padding costs as much as text, and in integers it would move a score. So there only inputs of one
    length share a call, as all articles do once they are cut.
    """

    def __init__(
        self, folder: str, model: Any, longest: int, read: Callable[[Any, Any, Sequence[int]], Sequence[R]]
    ) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._model, self._read = model, read
        self._tokenizer.backend_tokenizer.enable_truncation(longest)
        self._tokenizer.backend_tokenizer.no_padding()
        self._on_cpu = model.device.type == "cpu"
        self._batcher = Batcher(self._run, self._kind, _CPU_BATCH if self._on_cpu else _GPU_BATCH)

    def __call__(self, inputs: Sequence[Sequence[str]]) -> list[R]:
        """Each input is one text, or a pair."""
        return self._batcher([self._tokens(texts) for texts in inputs])

    def _tokens(self, texts: Sequence[str]) -> _Row:
        # A text that spelt the separator could otherwise pass for the other half of a pair.
        separator = self._tokenizer.sep_token
        plain = [text.replace(separator, " ") for text in texts] if separator else texts
        encoded = self._tokenizer.backend_tokenizer.encode(plain[0], plain[1] if plain[1:] else None)
        known = {"input_ids": encoded.ids, "token_type_ids": encoded.type_ids, "attention_mask": encoded.attention_mask}
        return _Row({name: known[name] for name in self._tokenizer.model_input_names}, encoded.sequence_ids.count(0))

    def _kind(self, row: _Row) -> Hashable:
        return len(row.tokens["input_ids"]) if self._on_cpu else None

    @torch.inference_mode()
    def _run(self, rows: list[_Row]) -> Sequence[R]:
        batch = self._tokenizer.pad([row.tokens for row in rows], padding_side="right", return_tensors="pt")
        return self._read(self._model, batch.to(self._model.device), [row.first_length for row in rows])
