"""A model's weights as `LeanEncoder` takes them. They are made once, kept beside the models, and mapped."""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from dkfnd.tools.models.int8 import rounded
from dkfnd.tools.models.lean import ACTIVATIONS, PRODUCTS

FORMAT_VERSION = 1
LONGEST_INPUT = 512


class Prepared(NamedTuple):
    """`about` holds what else is needed to run it, such as its tokenizer."""

    weights: dict[str, Tensor]
    about: dict[str, Any]


def is_lean(folder: str) -> bool:
    """Whether `LeanEncoder` computes all that the model's configuration asks for."""
    config = json.loads(Path(folder, "config.json").read_bytes())
    plain = config.get("hidden_act") == "gelu" and config.get("embedding_size") in (None, config.get("hidden_size"))
    if config.get("model_type") == "deberta-v2":
        shared = config.get("share_att_key") and config.get("relative_attention")
        both_ways = all(term in (config.get("pos_att_type") or "") for term in ("c2p", "p2c"))
        pooled = config.get("pooler_hidden_act", "gelu") in ACTIVATIONS
        return bool(plain and shared and both_ways and pooled and not config.get("conv_kernel_size"))
    absolute = config.get("position_embedding_type", "absolute") == "absolute" and not config.get("is_decoder")
    return plain and absolute and config.get("model_type") in ("bert", "roberta", "xlm-roberta")


def kept(identity: str, prepare: Callable[[], Prepared]) -> Prepared:
    """Where nothing can be written, they are made anew in each run."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    digest = hashlib.sha256(f"{FORMAT_VERSION} {identity}".encode()).hexdigest()[:32]
    path = Path(HF_ASSETS_CACHE, "dkfnd", f"{digest}.safetensors")
    with suppress(OSError, SafetensorError):
        return _mapped(path)
    prepared = prepare()
    facts = {"format": str(FORMAT_VERSION), "model": identity, "about": json.dumps(prepared.about)}
    with suppress(OSError, SafetensorError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            save_file(prepared.weights, draft := Path(scratch, "draft"), facts)
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(path)
        return _mapped(path)
    return prepared


def _mapped(path: Path) -> Prepared:
    with safe_open(path, "pt") as file:
        names = file.keys()
        return Prepared({name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["about"]))


@torch.no_grad()
def weights_of(model: Any, dtype: torch.dtype) -> dict[str, Tensor]:
    """`model` is transformers' own, in float32."""
    base, embeddings = model.base_model, model.base_model.embeddings
    weights = {"words": embeddings.word_embeddings.weight.half(), **_both("embedded", embeddings.LayerNorm, dtype)}
    if places := embeddings.position_embeddings:
        # RoBERTa counts places from after its padding token's.
        weights["places"] = places.weight[0 if places.padding_idx is None else places.padding_idx + 1 :]
    if types := getattr(embeddings, "token_type_embeddings", None):
        weights["types"] = types.weight
    for number, layer in enumerate(base.encoder.layer):
        weights |= {f"{number}.{name}": tensor for name, tensor in _of_a_layer(layer, base, dtype)}
    if (classifier := getattr(model, "classifier", None)) is not None:
        pooler = classifier if hasattr(classifier, "out_proj") else getattr(model, "pooler", None) or base.pooler
        weights |= _both("pooled", pooler.dense) | _both("labels", getattr(classifier, "out_proj", classifier))
    return {name: tensor.detach().contiguous() for name, tensor in weights.items()}


def _of_a_layer(layer: Any, base: Any, dtype: torch.dtype) -> Iterator[tuple[str, Tensor]]:
    own, heads = layer.attention.self, base.config.num_attention_heads
    relative = hasattr(own, "query_proj")
    query, key, value = (getattr(own, name + "_proj" * relative) for name in ("query", "key", "value"))
    scale = (query.out_features / heads * (3 if relative else 1)) ** -0.5
    attend = [torch.cat([getattr(query, p) * scale, getattr(key, p), getattr(value, p)]) for p in ("weight", "bias")]
    rest = ((part.dense.weight, part.dense.bias) for part in (layer.attention.output, layer.intermediate, layer.output))
    for name, (weight, bias) in zip(PRODUCTS, (attend, *rest), strict=True):
        yield from zip((f"{name}.integers", f"{name}.scales"), rounded(weight), strict=True)
        yield f"{name}.bias", bias.to(dtype)
    yield from _both("mixed", layer.attention.output.LayerNorm, dtype).items()
    yield from _both("narrowed", layer.output.LayerNorm, dtype).items()
    if relative:
        buckets = base.encoder.get_rel_pos(torch.empty(LONGEST_INPUT, 1))[0]
        rising = torch.cat([buckets[0].flip(0), buckets[1:, 0]]) + own.pos_ebd_size
        distances = base.encoder.get_rel_embedding()[rising.clamp(0, 2 * own.pos_ebd_size - 1)]
        for name, table in (("keys", key(distances).flip(0)), ("queries", query(distances) * scale)):
            yield f"distance_{name}", table.view(len(table), heads, -1).transpose(0, 1).to(dtype)


def _both(name: str, module: Any, dtype: torch.dtype = torch.float32) -> dict[str, Tensor]:
    return {f"{name}.weight": module.weight.to(dtype), f"{name}.bias": module.bias.to(dtype)}
