"""Runs each variant on each draw of examples, and gathers the results."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from dkfnd.errors import InputError
from dkfnd.evals.cases import RecordedByItem, without_evidence
from dkfnd.evals.draws import draw, refuse_overlap, sample
from dkfnd.evals.metrics import Outcomes, Prediction, paired_test
from dkfnd.evals.paper import published_for
from dkfnd.evals.record import describe_data, environment
from dkfnd.evals.variants import Predictor, Trial, Variant, choose_variants
from dkfnd.graph.options import Options
from dkfnd.graph.parallel import in_parallel
from dkfnd.graph.presets.choice import open_parts, preset_of
from dkfnd.item import Example
from dkfnd.tools.examples.bank import check_size
from dkfnd.tools.readers.items import as_bank, distinct, read_labelled

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """Without `ks` the whole of `train` is used, once. With `ks` and no `train`, a pool is held out of `test`.

    With `as_search`, each test item's evidence reaches it as a search's results. `fact_checks` lets those in.
    """

    test: Path
    train: Path | None = None
    ks: Sequence[int] = ()
    seeds: int = 5
    variants: Sequence[str] = ("full",)
    limit: int | None = None
    as_search: bool = False
    fact_checks: bool = False


class Experiment:
    """Everything that can be refused is refused on construction, before any model loads."""

    def __init__(self, plan: Plan, options: Mapping[str, Any]) -> None:
        given = Options.of(**({"search": "none"} if plan.as_search else {}) | dict(options))
        self._plan, self._parts = plan, open_parts(given, replay=True, fact_checks=plan.fact_checks)
        seed = given.settings.seed
        self._pool, test = _split(plan, given, seed)
        self._test = sample(test, plan.limit, seed)
        if plan.as_search:
            self._parts.sources = [*self._parts.sources, RecordedByItem([example.item for example in self._test])]
            self._test = [example.model_copy(update={"item": without_evidence(example.item)}) for example in self._test]
        self._parts.batch = tuple(example.item for example in self._test)
        variants = choose_variants(plan.variants, preset=preset_of(given.settings), has_examples=bool(self._pool))
        check_size(2 * max(plan.ks) if plan.ks else len(self._pool), "A draw")

        draws: dict[int | str, list[tuple[Example, ...]]] = {
            k: [draw(self._pool, k, seed + number) for number in range(plan.seeds)] for k in sorted(plan.ks)
        } or {"all" if self._pool else 0: [self._pool]}
        # Draws that come to the same thing, as all do when K is the whole pool, are run once.
        self._runs: dict[Hashable, tuple[Variant, Trial]] = {}
        self._cells: dict[tuple[str, int | str], list[Hashable]] = {}
        for name, variant in variants.items():
            for k, drawn in draws.items():
                for number, examples in enumerate(drawn):
                    key = (name, examples if variant.reads_examples else (), number if variant.by_chance else 0)
                    self._runs.setdefault(key, (variant, Trial(self._parts, examples, seed + number)))
                    self._cells.setdefault((name, k), []).append(key)

    @property
    def size(self) -> int:
        """How many predictions `run` makes."""
        return len(self._runs) * len(self._test)

    def run(self, advance: Callable[[], None] = lambda: None) -> dict[str, Any]:
        started, record = time.perf_counter(), environment(self._parts.settings)
        predictions: dict[Hashable, list[Prediction]] = {key: [] for key in self._runs}
        for key, (variant, trial) in self._runs.items():
            predictions[key] = self._predicted(variant.build(trial), advance)
        causes = Counter(prediction.cause for run in predictions.values() for prediction in run if prediction.cause)
        for cause, count in causes.most_common(3):
            logger.warning("%d errors, counted as wrong: %s", count, cause)

        labels = [example.label for example in self._test]
        cells = {
            cell: Outcomes(labels, [predictions[key] for key in dict.fromkeys(keys)])
            for cell, keys in self._cells.items()
        }
        plan = self._plan
        train = plan.train or self._parts.settings.examples or plan.test
        return {
            "format": 1,
            "test": describe_data(plan.test, self._test),
            "train": describe_data(train, self._pool) if self._pool else None,
            "results": [_row(*cell, outcomes) for cell, outcomes in cells.items()],
            "comparisons": _comparisons(cells),
            "paper": published_for(plan.test),
            "record": {
                **record,
                "models": dict(Trial(self._parts, self._pool, 0).steps().models),
                "seeds": plan.seeds,
                "seconds": round(time.perf_counter() - started, 1),
            },
        }

    def _predicted(self, predict: Predictor, advance: Callable[[], None]) -> list[Prediction]:
        found, rows = {}, range(len(self._test))
        for row, prediction in in_parallel(
            lambda at, _: (at, predict(self._test[at].item)), rows, self._parts.concurrency
        ):
            found[row] = prediction
            advance()
        return [found[row] for row in rows]


def _split(plan: Plan, options: Options, seed: int) -> tuple[tuple[Example, ...], list[Example]]:
    test = read_labelled(plan.test, options.settings.layout, pass_over="unverified")
    if plan.train and options.examples:
        raise InputError("--train and --examples both name the examples; give one.")
    if plan.train:
        train = read_labelled(plan.train, options.settings.layout)
    elif options.examples:
        train = [(f"example {example.item.id}", example) for example in options.examples()]
    elif plan.ks:
        items = distinct(test, str(plan.test))
        pool = draw(items, max(plan.ks), seed - 1)
        if len(pool) == len(items):
            raise InputError("Holding out the examples leaves nothing to test on; lower --k, or give --train.")
        logger.warning("With no --train, %d items are held out of %s as the pool of examples.", len(pool), plan.test)
        held = set(pool)
        return pool, [example for example in items if example not in held]
    else:
        return (), [example for _, example in test]
    refuse_overlap(train, test)
    return as_bank(train, str(plan.train or "The examples")), [example for _, example in test]


def _row(variant: str, k: int | str, outcomes: Outcomes) -> dict[str, Any]:
    return {
        "variant": variant,
        "k": k,
        "draws": len(outcomes.right),
        **outcomes.scores(),
        "fake_rate": outcomes.fake_rate,
        "intervals": outcomes.intervals(),
        "confusion": outcomes.confusion(),
        "reliability": outcomes.reliability(),
    }


def _comparisons(cells: Mapping[tuple[str, int | str], Outcomes]) -> list[dict[str, Any]]:
    found = []
    for (one, k), (other, other_k) in combinations(cells, 2):
        if k == other_k:
            difference, p_value = paired_test(cells[one, k], cells[other, k])
            found.append({"k": k, "variant": one, "against": other, "difference": difference, "p_value": p_value})
    return found
