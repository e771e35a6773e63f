"""Trains ComplEx on a user's triples: a softmax over all entities with the N3 penalty (Lacroix et al., 2018).

The model is plain, not reciprocal: equation 7 compares raw scores across triples, and one score that
must serve both directions is better suited to that.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from dkfnd.errors import InputError
from dkfnd.tools.kg.calibration import calibrate
from dkfnd.tools.kg.complex import Embeddings
from dkfnd.tools.kg.dataset import Dataset, read_splits
from dkfnd.tools.kg.names import Names, Part, read_names
from dkfnd.tools.kg.store import FORMAT, write_graph
from dkfnd.tools.models.devices import best_device
from dkfnd.tools.runtime import journal

logger = logging.getLogger(__name__)

# Each step scores a batch against every entity, which stops being practical about here.
MAX_ENTITIES = 200_000
_BATCH = 500
_PATIENCE = 5


@dataclass(frozen=True)
class Recipe:
    width: int = 256
    epochs: int = 40
    learning_rate: float = 0.1
    penalty: float = 0.02
    seed: int = 0


def train_graph(folder: Path, out: Path, recipe: Recipe, *, device: str | None = None, overwrite: bool = False) -> None:
    if recipe.width % 2:
        raise InputError("--width must be even: half of a row is real and half imaginary.")
    with FORMAT.writing(out, overwrite=overwrite) as draft:
        dataset = read_splits(folder)
        if len(dataset.entity_ids) > MAX_ENTITIES:
            raise InputError(f"{folder} has over {MAX_ENTITIES:,} entities; train with LibKGE and import that.")
        entity_names = list(_names(folder, "entity", dataset.entity_ids))
        relation_names = list(_names(folder, "relation", dataset.relation_ids))
        embeddings, metrics = train(dataset, recipe, best_device(device))
        write_graph(
            draft,
            embeddings,
            entity_names=entity_names,
            relation_names=relation_names,
            degrees=dataset.degrees(),
            origin={"trained_on": folder.resolve().name, **asdict(recipe), **metrics},
            calibration=calibrate(embeddings, dataset),
        )


def _names(folder: Path, part: Part, ids: Sequence[str]) -> Iterator[Names]:
    """An id that no file names is its own name, so triples written in words need no other file."""
    unnamed = dict.fromkeys(ids)
    for names in read_names(folder, part):
        unnamed.pop(names.id, None)
        yield names
    yield from (Names(key, [key.replace("_", " ")], official=True) for key in unnamed)


def train(dataset: Dataset, recipe: Recipe, device: torch.device) -> tuple[Embeddings, dict[str, float]]:
    """Keeps the epoch with the best validation MRR. The test split is only reported on."""
    generator = torch.Generator().manual_seed(recipe.seed)
    entities, relations = (
        (torch.randn(len(ids), recipe.width, generator=generator) * 1e-3).to(device).requires_grad_()
        for ids in (dataset.entity_ids, dataset.relation_ids)
    )
    optimiser = torch.optim.Adagrad([entities, relations], lr=recipe.learning_rate)
    triples = torch.tensor(dataset.splits["train"])
    ranking = Ranking(dataset)
    metrics: dict[str, float] = {}
    best_epoch, best = 0, (entities, relations)
    for epoch in range(1, recipe.epochs + 1):
        for batch in triples[torch.randperm(len(triples), generator=generator)].to(device).split(_BATCH):
            optimiser.zero_grad()
            _loss(entities, relations, batch, recipe.penalty).backward()
            optimiser.step()
        if "valid" not in dataset.splits:
            logger.debug("Epoch %d of %d", epoch, recipe.epochs)
            continue
        mrr = ranking.mrr(entities, relations, "valid")
        journal.status(f"Epoch {epoch}: validation MRR {mrr:.3f}")
        if mrr > metrics.get("valid_mrr", 0.0):
            best_epoch, metrics, best = epoch, {"valid_mrr": mrr}, (entities.clone(), relations.clone())
        elif epoch - best_epoch >= _PATIENCE:
            break
    if "test" in dataset.splits:
        metrics["test_mrr"] = ranking.mrr(*best, "test")
    entity_table, relation_table = (table.detach().cpu().numpy() for table in best)
    return Embeddings(dataset.entity_ids, dataset.relation_ids, entity_table, relation_table), metrics


def _queries(heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
    """Rows whose dot product with an entity scores it: first as each tail, then as each head."""
    (h_re, h_im), (r_re, r_im), (t_re, t_im) = (rows.chunk(2, dim=1) for rows in (heads, relations, tails))
    for_tails = torch.cat([h_re * r_re - h_im * r_im, h_re * r_im + h_im * r_re], dim=1)
    for_heads = torch.cat([t_re * r_re + t_im * r_im, t_im * r_re - t_re * r_im], dim=1)
    return torch.cat([for_tails, for_heads])


def _rows(entities: Tensor, relations: Tensor, batch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    # Unlike indexing, `embedding` has a gradient that adds up in a fixed order, so a seed repeats a run.
    pick = torch.nn.functional.embedding
    return pick(batch[:, 0], entities), pick(batch[:, 1], relations), pick(batch[:, 2], entities)


def _loss(entities: Tensor, relations: Tensor, batch: Tensor, penalty: float) -> Tensor:
    rows = _rows(entities, relations, batch)
    fit = cross_entropy(_queries(*rows) @ entities.T, torch.cat([batch[:, 2], batch[:, 0]]))
    real, imaginary = torch.cat(rows).chunk(2, dim=1)
    return fit + penalty * (real**2 + imaginary**2).pow(1.5).sum() / len(batch)


class Ranking:
    """Filtered ranks of heads and tails: answers that any split knows to be true do not compete."""

    def __init__(self, dataset: Dataset) -> None:
        self._splits = dataset.splits
        self._tails: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._heads: dict[tuple[int, int], list[int]] = defaultdict(list)
        for head, relation, tail in np.concatenate(list(dataset.splits.values())).tolist():
            self._tails[head, relation].append(tail)
            self._heads[relation, tail].append(head)

    @torch.no_grad()
    def mrr(self, entities: Tensor, relations: Tensor, split: str) -> float:
        ranks = []
        for batch in torch.tensor(self._splits[split]).split(_BATCH):
            scores = (_queries(*_rows(entities, relations, batch.to(entities.device))) @ entities.T).cpu()
            right = scores.gather(1, torch.cat([batch[:, 2], batch[:, 0]])[:, None])
            for row, (head, relation, tail) in enumerate(batch.tolist()):
                scores[row, self._tails[head, relation]] = -torch.inf
                scores[row + len(batch), self._heads[relation, tail]] = -torch.inf
            # A tie counts half, so a model that scores everything alike is not ranked first.
            ranks.append(1 + (scores > right).sum(dim=1) + (scores == right).sum(dim=1) / 2)
        return round(float((1 / torch.cat(ranks)).mean()), 4)
