"""Reads LibKGE checkpoints without LibKGE, and without running any code that they hold."""

import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy._core.multiarray import scalar

from dkfnd.errors import DkfndError, InputError
from dkfnd.tools.kg.calibration import calibrate
from dkfnd.tools.kg.complex import Embeddings, Matrix
from dkfnd.tools.kg.dataset import Dataset, read_ids
from dkfnd.tools.kg.names import name_files, read_names
from dkfnd.tools.kg.store import FORMAT, write_graph


class _Config:
    """Receives the attributes of a pickled `kge.config.Config`."""

    options: dict[str, Any]


# All that a checkpoint may name besides tensors. Hyperparameter searches leave numpy scalars in it.
_ALLOWED: list[Any] = [
    (_Config, "kge.config.Config"),
    torch.torch_version.TorchVersion,
    scalar,
    (scalar, "numpy.core.multiarray.scalar"),
    np.dtype,
    *(type(np.dtype(name)) for name in ("float32", "float64", "int32", "int64", "bool")),
]


def import_checkpoint(
    checkpoint: Path, out: Path, *, ids: Path | Dataset | None, aliases: Path | None, overwrite: bool = False
) -> None:
    if aliases and not (name_files(aliases, "entity") and name_files(aliases, "relation")):
        raise InputError(f"{aliases} needs entity_aliases.tsv and relation_aliases.tsv, or their like.")
    with FORMAT.writing(out, overwrite=overwrite) as draft:
        dataset = read_ids(ids) if isinstance(ids, Path) else ids
        embeddings = read_checkpoint(checkpoint, dataset)
        write_graph(
            draft,
            embeddings,
            entity_names=read_names(aliases, "entity") if aliases else (),
            relation_names=read_names(aliases, "relation") if aliases else (),
            degrees=dataset.degrees() if dataset else None,
            origin={"imported_from": checkpoint.name},
            calibration=calibrate(embeddings, dataset),
        )


def read_checkpoint(path: Path, dataset: Dataset | None) -> Embeddings:
    content = _load(path)
    try:
        options = content["config"].options
        weights = content["model"][0] if "model" in content else content["model_state_dict"]
        reciprocal = options["model"] == "reciprocal_relations_model"
        model = options[options["model"]]["base_model"]["type"] if reciprocal else options["model"]
        if model != "complex":
            # Other models use the same tensor names, and would give wrong scores without complaint.
            raise InputError(f"{path} holds a {model} model; only ComplEx can be imported.")
        entities, relations = _table(weights, "entity"), _table(weights, "relation")
        packaged = content.get("dataset", {}).get("meta") or {}
    except (KeyError, TypeError, AttributeError, IndexError):
        raise InputError(f"{path} is not a LibKGE checkpoint of a model with look-up embeddings.") from None

    if "entity_ids" in packaged and "relation_ids" in packaged:
        own = Dataset(packaged["entity_ids"], packaged["relation_ids"], {})
        if dataset and (dataset.entity_ids, dataset.relation_ids) != (own.entity_ids, own.relation_ids):
            raise InputError(f"{path} carries its own ids, and they differ from those given; leave out --ids.")
        dataset = own
    if dataset is None:
        raise InputError(f"{path} carries no ids; pass --ids with the folder that holds entity_ids.del.")
    rows = len(entities), len(relations) // (2 if reciprocal else 1)
    if rows != (len(dataset.entity_ids), len(dataset.relation_ids)):
        raise InputError(
            f"{path} has {rows[0]:,} entities and {rows[1]:,} relations, but the ids name "
            f"{len(dataset.entity_ids):,} and {len(dataset.relation_ids):,}; use those that it was trained with."
        )
    return Embeddings(dataset.entity_ids, dataset.relation_ids, entities, relations, reciprocal)


def _load(path: Path) -> Any:
    if not path.is_file():
        raise InputError(f"There is no file {path}; check the path.")
    try:
        with torch.serialization.safe_globals(_ALLOWED):
            # Only the zip format can be mapped; one from before torch 1.6 is read into memory.
            return torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path))
    except Exception as error:  # noqa: BLE001 - torch raises a different type for each way a file can be broken
        if isinstance(error, MemoryError) or "allocate memory" in str(error):
            raise DkfndError(f"{path} does not fit in memory; import it where twice its size is free.") from None
        if named := re.search(r"GLOBAL (\S+)", str(error)):
            raise InputError(f"{path} was refused: loading it would run {named[1]}.") from None
        raise InputError(f"{path} is damaged or is not a LibKGE checkpoint; delete it and get it again.") from None


def _table(weights: dict[str, torch.Tensor], part: str) -> Matrix:
    # Before May 2020 the attribute had no underscore.
    name = f"_{part}_embedder._embeddings.weight"
    tensor = weights[name] if name in weights else weights[f"_{part}_embedder.embeddings.weight"]
    return tensor.detach().float().numpy()
