import json

import pytest

from dkfnd import InputError
from dkfnd.app.demo.data import DATA
from dkfnd.evals.draws import draw, sample
from dkfnd.evals.experiment import Experiment, Plan
from dkfnd.evals.variants import VARIANTS
from dkfnd.item import Example, NewsItem
from dkfnd.tools.llm.checkpoint import ChatCheckpoint
from dkfnd.tools.models.encoder import Encoder
from support import ENCODER, TINY_LLM, write_rows
from support.scripted import ScriptedChat
from support.server import Reply, wikipedia_page


def stories(start, count, **more):
    words = {"fake": "Shocking secret number", "real": "Council meeting number"}
    return [{"text": f"{words[c]} {n}", "label": c, **more} for n in range(start, start + count) for c in words]


@pytest.fixture
def files(tmp_path):
    return write_rows(tmp_path / "train.jsonl", stories(0, 6)), write_rows(
        tmp_path / "politifact.jsonl", stories(10, 4)
    )


POOL = [Example(item=NewsItem(text=f"n{n}"), label="fake" if n < 10 else "real") for n in range(40)]


def test_draws_are_seeded_balanced_and_nested():
    assert draw(POOL, 4, 1) == draw(POOL, 4, 1) != draw(POOL, 4, 2)
    assert [example.label for example in draw(POOL, 4, 1)] == ["fake"] * 4 + ["real"] * 4
    assert set(draw(POOL, 4, 1)) < set(draw(POOL, 8, 1))
    with pytest.raises(InputError, match="11 fake examples, and there are 10"):
        draw(POOL, 11, 0)


def test_a_sample_keeps_the_classes_shares():
    assert [example.label for example in sample(POOL, 8, 0)] == ["fake"] * 2 + ["real"] * 6
    assert sample(POOL, 8, 0) == sample(POOL, 8, 0) != sample(POOL, 8, 1)


def test_overlap_is_refused_by_row(dkfnd, files, tmp_path):
    test = write_rows(tmp_path / "t.jsonl", [*stories(10, 1), {"text": "shocking  SECRET number 2", "label": "real"}])
    result = dkfnd("eval", "--train", files[0], "--test", test, "--variant", "tfidf")
    assert result.code == 2
    assert "train line 5 is test line 3" in result.err


def test_tables_plots_and_a_record_are_written(dkfnd, files, tmp_path, monkeypatch):
    monkeypatch.setenv("DKFND_SERPAPI_KEY", "hunter2")
    arguments = ["--train", files[0], "--test", files[1], "--k", 2, 6, "--seeds", 3, "--variant", "majority", "tfidf"]
    printed = dkfnd("eval", *arguments, "--out", out := tmp_path / "out").out
    assert "| tfidf | 100.0 / 100.0 | 100.0 / 100.0 |" in printed
    assert "| majority | 50.0 / 0.0 | 50.0 / 0.0 |" in printed
    assert (out / "results.md").read_text(encoding="utf-8") == printed
    assert all((out / name).read_bytes().startswith(b"\x89PNG") for name in ("score_by_k.png", "reliability.png"))
    results = json.loads(text := (out / "results.json").read_text())
    assert [row["draws"] for row in results["results"] if row["variant"] == "tfidf"] == [3, 1]
    assert results["comparisons"][0]["difference"] == -0.5
    assert results["paper"]["DKFND"]["8"] == [87.0, 82.43]
    assert results["record"]["settings"]["preset"] == "default"
    assert "hunter2" not in text


def test_without_train_the_pool_is_held_out_of_test(files):
    results = Experiment(Plan(files[0], ks=[2], variants=["tfidf"]), {}).run()
    assert [(results[part]["fake"], results[part]["real"]) for part in ("train", "test")] == [(2, 2), (4, 4)]


def test_the_outside_variant_reads_evidence_and_counts_failures_as_wrong(tmp_path):
    test = write_rows(tmp_path / "t.jsonl", stories(0, 2, evidence=["A passage."]))
    chat = ScriptedChat(script=lambda prompt: "[This is fake news] So." if "Shocking" in prompt else "Pardon?")
    (row,) = Experiment(Plan(test, variants=["outside"]), {"llm": chat, "search": "none", "preset": "paper"}).run()[
        "results"
    ]
    assert (row["accuracy"], row["confusion"]["real"]["error"]) == (0.5, 2)


@pytest.mark.parametrize(
    ("variant", "cause"), [("best", "no variant"), ("tfidf", "needs examples"), ("ablate-both", "needs examples")]
)
def test_a_variant_that_cannot_run_is_refused(files, variant, cause):
    with pytest.raises(InputError, match=cause):
        Experiment(Plan(files[1], variants=[variant]), {})


@pytest.mark.models
def test_ablations_choose_at_random_and_use_the_simplified_arbiter(files, tmp_path):
    def script(prompt):
        return "[This is fake news] So." if "<example>" in prompt else "[This is real news] So."

    test = write_rows(tmp_path / "t.jsonl", stories(10, 2, evidence=[f"Passage {n}." for n in range(8)]))
    asked = {}
    for variant in ("full", "ablate-both"):
        options = {
            "preset": "paper",
            "llm": (chat := ScriptedChat(script=script)),
            "search": "none",
            "encoder": ENCODER,
        }
        Experiment(Plan(test, files[0], variants=[variant]), options).run()
        asked[variant] = "".join(chat.prompts)
        assert "Two readers disagree" in asked[variant]
    for sign in ("Weigh the two arguments", "<passage index"):
        assert sign in asked["full"]
        assert sign not in asked["ablate-both"]
    assert [asked[variant].count("<example>") for variant in asked] == [16, 16]
    assert [any(f"Passage {n}." in asked[variant] for n in range(2, 8)) for variant in asked] == [False, True]


@pytest.mark.models
def test_every_variant_runs_on_real_models_and_a_second_run_replays(server, monkeypatch, files):
    server.replies = [wikipedia_page("Halden Bridge", "The bridge reopened on Monday.")]
    plan = Plan(DATA / "items.jsonl", files[0], ks=[3], seeds=1, variants=list(VARIANTS), limit=1)
    options = {"preset": "paper", "llm": f"hf:{TINY_LLM}", "encoder": ENCODER, "max_new_tokens": 16}
    options |= {"search": "wikipedia", "wikipedia_url": server.url}
    first = Experiment(plan, options).run()["results"]
    assert [row["coverage"] for row in first] == [1] * len(VARIANTS)
    assert len(server.requests) == 1

    server.replies = [Reply(status=500)]
    monkeypatch.delattr(ChatCheckpoint, "run")
    assert Experiment(plan, options).run()["results"] == first


@pytest.mark.models
def test_further_draws_encode_nothing(warm, files, monkeypatch):
    options = {"search": "none", "force": True}
    (row,) = Experiment(Plan(files[1], files[0]), options).run()["results"]
    assert row["accuracy"] == 1
    monkeypatch.delattr(Encoder, "style")
    (row,) = Experiment(Plan(files[1], files[0], ks=[4], seeds=3), options).run()["results"]
    assert row["accuracy"] == 1


def test_an_items_evidence_can_be_served_as_a_searchs_results(tmp_path):
    found = [
        {"text": "The dam stands.", "url": "https://a.example/"},
        {"text": "Rated.", "url": "https://snopes.com/1"},
    ]
    chat, test = (
        ScriptedChat(script=["[This is fake news] So."]),
        write_rows(tmp_path / "a.jsonl", stories(0, 1, evidence=found)),
    )
    Experiment(Plan(test, as_search=True), {"preset": "paper", "llm": chat}).run(lambda: None)
    assert ("The dam stands." in chat.prompts[-1], "Rated." in chat.prompts[-1]) == (True, False)
