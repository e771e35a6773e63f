import pytest

from dkfnd.evals.calibration.__main__ import fit_evidence
from dkfnd.evals.calibration.sources import fit_pool
from dkfnd.evals.cases import cases_in
from dkfnd.evals.wording import word_f1
from dkfnd.graph.options import Options
from dkfnd.graph.presets.choice import open_parts
from dkfnd.tools.evidence.pooling import SIGNS
from dkfnd.tools.models.probes import Probe
from support import ROOT


def test_the_pool_learns_what_its_data_shows_but_never_that_denial_means_truth():
    def row(**values):
        return dict.fromkeys(SIGNS, 0.0) | values

    rows = [(row(support=1, denial=1), "real"), (row(contradiction=1), "fake"), (row(), "unverified")] * 20
    true, false = fit_pool({"one": rows})
    assert (true["support"] > 1, false["contradiction"] > 1, true["denial"]) == (True, True, 0)


@pytest.mark.models
def test_a_fit_on_a_few_cases_finds_that_support_means_real(monkeypatch):
    examples = Probe.examples
    monkeypatch.setattr(Probe, "examples", lambda probe: examples(probe)[:40])
    parts = open_parts(Options.of(search="none"), replay=True)
    _, weights = fit_evidence(parts, {"desk": cases_in(ROOT / "evals/desk/dev.jsonl", count=16)})
    assert sum(weight for name, weight in weights.true.items() if "support" in name) > 1


def test_word_f1_counts_each_shared_word_once():
    assert word_f1("The dam, the dam!", "the dam burst open") == 0.5
