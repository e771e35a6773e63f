"""Integers and batches must leave results as they were."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
import torch

from dkfnd.tools.models import cores, int8
from dkfnd.tools.models.batching import Batcher
from dkfnd.tools.models.devices import half_precision
from dkfnd.tools.models.encoder import Encoder
from dkfnd.tools.models.packing import works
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
    ("kernel", "dtype"), [(int8.by_fbgemm, torch.float32), (int8.by_onednn, half_precision(torch.device("cpu")))]
)
def test_an_integer_product_is_close_even_with_an_outlying_channel(kernel, dtype, monkeypatch):
    monkeypatch.setattr(int8, "_kernel", lambda: kernel)
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(256, 64), torch.randn(2, 9, 256)
    rows[..., 3] *= 100
    with torch.inference_mode():
        exact, rounded = linear(rows), int8.Int8Linear.of(linear, dtype)(rows.to(dtype))
    assert (rounded - exact).norm() < 0.03 * exact.norm()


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
    texts = [f"The {thing} at Orrin was opened on Monday, the council said." for thing in ("dam", "bridge", "school")]
    alone = [encoder.style(text) for text in texts]
    with ThreadPoolExecutor(3) as pool:
        with queued(3):
            together = [pool.submit(encoder.style, text) for text in texts]
        assert np.allclose(alone, [vector.result() for vector in together], atol=1e-4)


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
