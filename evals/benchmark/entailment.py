"""The rows that are measured against the stock entailment model."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

from dkfnd.evals.benchmark.commands import DKFND, as_arguments
from dkfnd.evals.benchmark.costs import Figures, costs, timed
from dkfnd.graph.detector import Detector
from dkfnd.item import NewsItem
from dkfnd.settings import Settings
from dkfnd.tools.models import cores
from dkfnd.tools.models.hub import on_disk
from dkfnd.tools.models.pairs import CrossEncoder, Encoded, Texts

_PAIRS_COMPARED = 40
_STOCK_SCRIPT = """import sys, torch
from transformers import AutoModelForSequenceClassification as Model, AutoTokenizer as Tokenizer
folder, text = sys.argv[1:]
with torch.inference_mode():
    model = Model.from_pretrained(folder, dtype=torch.float32)
    model(**Tokenizer.from_pretrained(folder)(text, text, return_tensors="pt"))
"""


def pairs(items: Sequence[NewsItem], options: Figures) -> Figures:
    """An item's wait in pairs of the stock float32 model, and a pair of that run against float32 and OpenVINO."""
    detector, encode = Detector(**options), CrossEncoder.__call__
    model = detector.parts.readers.stances.english.classifier.encoder
    asked: list[Texts] = []

    def recording(encoder: CrossEncoder, inputs: Sequence[Texts], depth: float = 1) -> list[Encoded]:
        asked.extend(texts for texts in inputs if encoder == model and len(texts) == 2)
        return encode(encoder, inputs, depth)

    detector.check_many(items[:2])  # Weights are packed only once they have been used for a while.
    with patch.object(CrossEncoder, "__call__", recording):
        reports, seconds = timed(lambda: [detector.check(item) for item in items])
    some = asked[:: max(1, len(asked) // _PAIRS_COMPARED)][:_PAIRS_COMPARED]
    ours, own_seconds = timed(lambda: model(some))
    labels = [max(range(len(one.logits)), key=[*one.logits.values()].__getitem__) for one in ours]
    figures = {"dkfnd": {"seconds_a_pair": own_seconds / len(some)}}
    for name, run in _peers(model.name, some).items():
        theirs, taken = timed(partial(cores.run, run))
        same = sum(one == other for one, other in zip(labels, theirs, strict=True))
        figures[name] = {"seconds_a_pair": taken / len(some), "times": taken / own_seconds, "same_labels": same}
    median = statistics.median(report.run.seconds for report in reports)
    waits = {"median": median, "in_stock_pairs": median / figures["float32"]["seconds_a_pair"]}
    return {
        **waits,
        "pairs_an_item": len(asked) / len(items),
        "compared": len(some),
        **figures,
        **costs(reports, seconds),
    }


def _peers(name: str, some: Sequence[Texts]) -> dict[str, Callable[[], list[int]]]:
    """Each has run once. OpenVINO, with its weights in int8, takes part if it and NNCF are installed."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder := str(on_disk(name)))
    stock = cores.run(lambda: AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32))
    inputs = [tokenizer(*texts, truncation=True, max_length=384, return_tensors="pt").input_ids for texts in some]
    models: dict[str, Callable[[Any], Any]] = {"float32": torch.inference_mode()(lambda ids: stock(ids).logits)}
    if find_spec("openvino") and find_spec("nncf"):
        # Neither may report home, or print among the figures.
        with patch.dict(sys.modules, openvino_telemetry=None), redirect_stdout(sys.stderr):
            import nncf
            import openvino

            converted = cores.run(lambda: openvino.convert_model(stock, example_input={"input_ids": inputs[0]}))
            compiled = openvino.compile_model(nncf.compress_weights(converted), "CPU")
        models["openvino"] = lambda ids: compiled([ids.numpy()])[0]
    for model in models.values():
        cores.run(partial(model, inputs[0]))
    return {peer: partial(_labels, model, inputs) for peer, model in models.items()}


def _labels(model: Callable[[Any], Any], inputs: Sequence[Any]) -> list[int]:
    return [int(model(ids).argmax()) for ids in inputs]


def shell(items: Sequence[NewsItem], options: Figures) -> Figures:
    """`dkfnd check` of each item, against a script that loads the stock model and asks it once. Each has run before."""

    def seconds(*command: str) -> float:
        return timed(lambda: subprocess.run(command, capture_output=True, check=True))[1]

    ours, stock = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for item in (items[0], *items):
            (file := Path(scratch, "item.json")).write_text(item.model_dump_json(), encoding="utf-8")
            ours.append(seconds(DKFND, "check", str(file), *as_arguments(options)))
            stock.append(
                seconds(sys.executable, "-c", _STOCK_SCRIPT, str(on_disk(Settings.of().entailment)), item.text)
            )
    own, other = statistics.median(ours[1:]), statistics.median(stock[1:])
    return {"dkfnd": own, "stock": other, "share": own / other}
