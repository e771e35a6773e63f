"""An encoder with its tokenizer, read in batches across items."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import torch
from tokenizers import Encoding, Tokenizer
from torch.nn.utils.rnn import pad_sequence

from dkfnd.tools.models import cores, prepared
from dkfnd.tools.models.batching import Batcher
from dkfnd.tools.models.devices import best_device, half_precision
from dkfnd.tools.models.hub import identity_of, quietly
from dkfnd.tools.models.lean import LeanEncoder, Output, Shape, Tokens
from dkfnd.tools.models.packing import has_integers, load_packed, remember_positions
from dkfnd.tools.runtime import journal

R = TypeVar("R")

# In tokens.
_CPU_BATCH = 1024
_GPU_BATCH = 8192


class Read(NamedTuple):
    """What the model made of one input."""

    layers: Sequence[torch.Tensor]
    tokens: Encoding
    logits: dict[str, float]

    def at(self, depth: float) -> torch.Tensor:
        """The states at a share of the model's depth."""
        return self.layers[round(depth * (len(self.layers) - 1))]


class _Asked(NamedTuple):
    tokens: Encoding
    depth: float


@dataclass(frozen=True)
class Wanted:
    """`kind` is the class in transformers."""

    kind: Literal["AutoModel", "AutoModelForSequenceClassification"]
    longest: int
    precision: Literal["integers", "half", "exact"]
    device: str | None


class Transformer(Generic[R]):
    """On a CPU padding costs as much as text, and in integers it would move a score. So nothing is padded there."""

    def __init__(self, folder: str, wanted: Wanted, read: Callable[[Read], R]) -> None:
        place = best_device(wanted.device)
        lean = wanted.precision == "integers" and prepared.is_lean(folder) and has_integers(place)
        self._network, self._about = _lean(folder, wanted) if lean else _stock(folder, wanted)
        self._tokenizer = Tokenizer.from_str(self._about.pop("tokenizer"))
        self._tokenizer.enable_truncation(wanted.longest)
        self._tokenizer.no_padding()
        self._read, on_cpu = read, place.type == "cpu"

        def kind(asked: _Asked) -> Hashable:
            return asked.depth if lean else len(asked.tokens) if on_cpu else None

        self._batcher = Batcher(self._run, kind, _CPU_BATCH if on_cpu else _GPU_BATCH, lambda asked: len(asked.tokens))

    def __call__(self, inputs: Sequence[Sequence[str]], depth: float = 1) -> list[R]:
        """Each input is one text, or a pair. Nothing is read above that share of the `depth`."""
        # A text that spelt the separator could otherwise pass for the other half of a pair.
        separator = self._about["separator"] or " "
        plain = ([text.replace(separator, " ") for text in texts] for texts in inputs)
        rows = (self._tokenizer.encode(texts[0], texts[1] if texts[1:] else None) for texts in plain)
        return self._batcher([_Asked(row, depth) for row in rows])

    @torch.inference_mode()
    def _run(self, asked: list[_Asked]) -> list[R]:
        rows = [one.tokens for one in asked]
        known = ({"input_ids": r.ids, "token_type_ids": r.type_ids, "attention_mask": r.attention_mask} for r in rows)
        inputs = [{name: tokens[name] for name in self._about["inputs"]} for tokens in known]
        outputs = self._network(inputs, asked[0].depth)
        found = []
        for row, (layers, logits) in zip(rows, outputs, strict=True):
            named = {} if logits is None else dict(zip(self._about["labels"], logits.float().tolist(), strict=True))
            found.append(self._read(Read(layers, row, named)))
        return found


Network = Callable[[Sequence[Tokens], float], list[Output]]


def _lean(folder: str, wanted: Wanted) -> tuple[Network, dict[str, Any]]:
    dtype = half_precision(torch.device("cpu"))

    def prepare() -> prepared.Prepared:
        journal.status("Preparing its weights for this processor, once")
        with quietly():
            model = cores.run(partial(_exact, folder, wanted))
            about, config = _about(folder, model.config), model.config
        pooling = getattr(config, "pooler_hidden_act", "tanh")
        about["shape"] = Shape(config.num_hidden_layers, config.num_attention_heads, config.layer_norm_eps, pooling)
        return prepared.Prepared(cores.run(lambda: prepared.weights_of(model, dtype)), about)

    weights, about = prepared.kept(f"{identity_of(folder)} {wanted.kind} {dtype}", prepare)
    return cores.run(lambda: LeanEncoder(Shape(*about["shape"]), weights)), about


def _stock(folder: str, wanted: Wanted) -> tuple[Network, dict[str, Any]]:
    import transformers

    with quietly():
        if wanted.precision == "exact":
            model = _exact(folder, wanted).to(best_device(wanted.device))
        else:
            kind = getattr(transformers, wanted.kind)
            model = load_packed(kind, folder, wanted.device, integers=wanted.precision == "integers")
            remember_positions(model, wanted.longest)
        about = _about(folder, model.config)

    def network(inputs: Sequence[Tokens], depth: float) -> list[Output]:
        columns = {name: [torch.tensor(tokens[name]) for tokens in inputs] for name in inputs[0]}
        fills = {name: about["padding"] if name == "input_ids" else 0 for name in columns}
        batch = {name: pad_sequence(rows, True, fills[name]).to(model.device) for name, rows in columns.items()}
        output = model(**batch, output_hidden_states=True)
        layers, logits = output.get("hidden_states") or output.encoder_hidden_states, output.get("logits")
        return [
            Output([layer[row, : len(ids)] for layer in layers], None if logits is None else logits[row])
            for row, ids in enumerate(columns["input_ids"])
        ]

    return network, about


def _exact(folder: str, wanted: Wanted) -> Any:
    import transformers

    return getattr(transformers, wanted.kind).from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)


def _about(folder: str, config: Any) -> dict[str, Any]:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    return {
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "separator": tokenizer.sep_token,
        "padding": tokenizer.pad_token_id or 0,
        "inputs": tokenizer.model_input_names,
        "labels": [label.casefold() for _, label in sorted(config.id2label.items())],
    }
