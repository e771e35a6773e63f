"""Small files in the shape of LibKGE's."""

import sys
import types
from unittest.mock import patch

import torch


def save_checkpoint(path, entities, relations, *, model="complex", legacy=False, **extra):
    """Entity i is the complex number i + 1j, and every relation is 1j: (h, r, t) scores h - t."""
    module = types.ModuleType("kge.config")
    module.Config = type("Config", (), {"__module__": "kge.config"})
    config = module.Config()
    config.options = {"model": model}
    table = "embeddings" if legacy else "_embeddings"
    weights = {
        f"_entity_embedder.{table}.weight": torch.tensor([[row, 1.0] for row in range(entities)]),
        f"_relation_embedder.{table}.weight": torch.tensor([[0.0, 1.0]] * relations),
    }
    with patch.dict(sys.modules, {"kge": types.ModuleType("kge"), "kge.config": module}):
        content = {"type": "train", "model": (weights, {}), "config": config, **extra}
        torch.save(content, path, _use_new_zipfile_serialization=not legacy)
    return path
