"""Integers and batches must leave results as they were."""

import logging
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
import torch

from dkfnd import Settings
from dkfnd.tools.models import cores, int8, packing, prepared
from dkfnd.tools.models.batching import Batcher
from dkfnd.tools.models.devices import half_precision
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.encoder import Encoder
from dkfnd.tools.models.hub import on_disk
from dkfnd.tools.models.packing import works
from dkfnd.tools.models.pairs import VIEWS, CrossEncoder, depth_of
from dkfnd.tools.models.transformer import Transformer, Wanted
from dkfnd.tools.storage.cache import Cache
from support import ENCODER
from support.processes import eventually


@contextmanager
def queued(callers):
    """Keeps the cores busy until so many are waiting for them."""
    busy, release = threading.Event(), threading.Event()
    threading.Thread(target=cores.run, args=[lambda: (busy.set(), release.wait())]).start()
    busy.wait()
    try:
        yield
        eventually(lambda: cores._owner(os.getpid())._work_queue.qsize() == callers)
    finally:
        release.set()


@pytest.mark.skipif(not int8.is_supported(), reason="needs an x86 processor")
@pytest.mark.parametrize(
    ("kernel", "dtype"),
    [
        (int8.by_fbgemm, torch.float32),
        *((kernel, half_precision(torch.device("cpu"))) for kernel in (int8.by_onednn, int8.PackedOnceUsed)),
    ],
)
def test_an_integer_product_is_close_even_with_an_outlying_channel(kernel, dtype, monkeypatch):
    monkeypatch.setattr(int8, "kernel_for", lambda lazily: kernel)
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(256, 64), torch.randn(2, 9, 256)
    rows[..., 3] *= 100
    with torch.inference_mode():
        exact, rounded = linear(rows), int8.Int8Linear.of(linear, dtype)(rows.to(dtype))
    assert (rounded - exact).norm() < 0.03 * exact.norm()


@pytest.mark.skipif(not int8.has_vnni(), reason="needs a processor with VNNI")
@pytest.mark.parametrize("dtype", [torch.float32, half_precision(torch.device("cpu"))])
def test_packing_weights_changes_no_bit_of_a_product(dtype, monkeypatch):
    packed, pack = [], int8.by_onednn
    monkeypatch.setattr(int8, "by_onednn", lambda *weights: packed.append(True) or pack(*weights))
    torch.manual_seed(0)
    layer, rows = int8.Int8Linear.of(torch.nn.Linear(1024, 1024), dtype, lazily=True), torch.randn(37, 1024).to(dtype)
    first = layer(rows)
    assert not packed
    assert all(torch.equal(layer(rows), first) for _ in range(2 * int8.CALLS_BEFORE_PACKING))
    assert packed == [True]


def test_callers_that_wait_together_share_a_call():
    calls = []
    batcher = Batcher(lambda words: calls.append(words) or [word.upper() for word in words], len, 8)
    with ThreadPoolExecutor(3) as pool:
        with queued(3):
            results = [pool.submit(batcher, [word]) for word in ("ab", "cd", "xyz")]
        assert [result.result() for result in results] == [["AB"], ["CD"], ["XYZ"]]
    assert sorted(map(len, calls)) == [1, 2]


@pytest.mark.models
def test_a_vector_does_not_depend_on_its_batch():
    encoder = Encoder(ENCODER, "cpu", integers=True)
    texts = [
        f"The {thing} at Orrin was opened on Monday, the council said."
        for thing in ("dam", "new iron bridge", "school")
    ]
    alone = [encoder.style(text).whole for text in texts]
    with ThreadPoolExecutor(3) as pool:
        with queued(3):
            together = [pool.submit(encoder.style, text) for text in texts]
        assert np.allclose(alone, [vector.result().whole for vector in together], atol=1e-4)


def test_a_kernel_that_is_gone_or_wrong_is_not_used():
    def gone(linear, dtype):
        return torch.ops.onednn.no_such_call

    def wrong(linear, dtype):
        return lambda rows: 2 * linear(rows)

    assert [works(layer, torch.float32) for layer in (gone, wrong, int8.Int8Linear.of)] == [
        False,
        False,
        int8.is_supported(),
    ]


PAIRS = [
    ("The dam at Lake Orrin was finished in 1931, and has never leaked.", "The dam was built in the 1930s."),
    ("Tom Berg is alive, his agent said. " * 30, "The singer Tom Berg is dead."),
    ("Ann Lee nació en Oslo.", "Ann Lee was born in Rome."),
    ("Oslo lies on a fjord.", "Bleach cures flu."),
]


@pytest.mark.models
@pytest.mark.skipif(not int8.is_supported(), reason="needs an x86 processor")
@pytest.mark.parametrize("setting", ["entailment", "reranker", "multilingual_reranker"])
def test_a_whole_model_in_integers_agrees_with_transformers_in_floats(setting):
    name = getattr(Settings.of(), setting)
    fast = CrossEncoder(name, "", "cpu", integers=True)(PAIRS)
    wanted = Wanted("AutoModelForSequenceClassification", 384, "exact", "cpu")
    exact = Transformer(str(on_disk(name)), wanted, lambda read: (read.logits, read.at(1)[0].numpy()))(PAIRS)
    for ours, (logits, state) in zip(fast, exact, strict=True):
        assert ours.logits == pytest.approx(logits, abs=0.75)
        assert np.linalg.norm(ours.states[2] - state) < 0.2 * np.linalg.norm(state)


@pytest.mark.models
def test_a_model_that_stops_short_has_the_same_states_so_far():
    encoder = CrossEncoder(Settings.of().reranker, "", "cpu", integers=True)
    low = [depth_of(view) <= 3 / 4 for view in VIEWS]
    for short, whole in zip(encoder(PAIRS, 3 / 4), encoder(PAIRS), strict=True):
        assert np.array_equal(short.states[low], whole.states[low])


@pytest.mark.models
@pytest.mark.parametrize("name", ["sentence-transformers/all-MiniLM-L6-v2", Settings.of().multilingual_embeddings])
def test_sentence_vectors_in_integers_agree_with_sentence_transformers(name, tmp_path):
    texts = [text for pair in PAIRS for text in pair] + ["Two\nlines. " * 200, ""]
    ours, stock = (SentenceVectors(name, "cpu", Cache(tmp_path), integers=on).encode(texts) for on in (True, False))
    assert (ours * stock).sum(axis=1).min() > 0.99


@pytest.mark.models
def test_where_the_kernel_is_wrong_floats_are_used_and_that_is_said(monkeypatch, caplog):
    CrossEncoder(name := Settings.of().reranker, "", "cpu", integers=True)(PAIRS[:1])
    monkeypatch.setattr(
        int8, "kernel_for", lambda lazily: lambda weight, scales: lambda rows: rows @ weight.T.to(rows.dtype)
    )
    monkeypatch.setattr(packing, "works", works.__wrapped__)
    monkeypatch.setattr(logging.getLogger("dkfnd"), "propagate", True)
    wanted = Wanted("AutoModelForSequenceClassification", 384, "integers", "cpu")
    near, far = Transformer(str(on_disk(name)), wanted, lambda read: [*read.logits.values()][-1])(PAIRS[::3])
    assert (near > far + 5, "plain floats are used" in caplog.text) == (True, int8.is_supported())


@pytest.mark.models
@pytest.mark.skipif(not int8.is_supported(), reason="needs an x86 processor")
def test_prepared_weights_are_kept_and_a_damaged_file_is_made_again(tmp_path):
    script = f"""import sys
from dkfnd.tools.models.pairs import CrossEncoder
(encoded,) = CrossEncoder({Settings.of().reranker!r}, "", "cpu", True)([("a b", "c")])
print(encoded.logits, "transformers" in sys.modules)"""

    def run():
        environment = os.environ | {"HF_ASSETS_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).rsplit(maxsplit=1)

    first, second = run(), run()
    (file,) = tmp_path.rglob("*.safetensors")
    file.write_bytes(file.read_bytes()[:100_000])
    assert (first[1], second, run()) == ("True", [first[0], "False"], first)


def test_weights_that_cannot_be_written_are_used_all_the_same(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "file"))
    made = prepared.Prepared({"a": torch.ones(2)}, {})
    assert prepared.kept("a model", lambda: made) is made
