import pytest

from dkfnd import Detector
from dkfnd.app.demo.data import DATA
from support import ENCODER, TINY_LLM, read_json_lines


@pytest.mark.models
def test_a_small_model_no_longer_gives_every_item_one_label(warm):
    rows = read_json_lines(DATA / "examples.jsonl")
    options = {"llm": f"hf:{TINY_LLM}", "encoder": ENCODER, "max_new_tokens": 8, "neighbours": 2, "item_tokens": 48}
    reports = Detector(preset="paper", examples=rows[::2], search="none", **options).check_many(rows)
    # This model's odds differ between items by little more than its rounding, so eight could all fall on one side.
    assert {report.verdict for report in reports} == {"fake", "real"}
    unseen = [report.p_fake for report in reports[1::2]]
    assert sum(unseen) / len(unseen) == pytest.approx(0.5, abs=0.15)
    assert any("leaning" in note for note in reports[0].notes)
