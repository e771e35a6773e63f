import json

from support.server import Reply, wikipedia_page


def diagnoses(result):
    return {found["part"]: (found["state"], found["detail"]) for found in json.loads(result.out)}


def test_a_sound_set_up_passes(dkfnd, server, monkeypatch):
    monkeypatch.setenv("DKFND_WIKIPEDIA_URL", server.url)
    server.replies = [wikipedia_page("Water", "Water is wet.")]
    result = dkfnd("doctor", "--json")
    found = diagnoses(result)
    assert (result.code, found["source wikipedia"][0], found["source serpapi"][0]) == (0, "ready", "unused")
    assert "DKFND_SERPAPI_KEY" in found["source serpapi"][1]


def test_each_broken_part_is_named_with_its_cure_and_no_key_is_shown(dkfnd, server, tmp_path, monkeypatch):
    monkeypatch.setenv("DKFND_LLM_KEY", "s3cret")
    server.replies = [Reply(status=401)]
    (banks := tmp_path / "home" / "banks").mkdir(parents=True)
    (banks / "old.sqlite").write_text("not a database, whatever its name says")
    options = ["--llm", "openai:m", "--llm-url", server.url, "--encoder", "/absent", "--kg", tmp_path, "--json"]
    result = dkfnd("doctor", *options)
    broken = {part: detail for part, (state, detail) in diagnoses(result).items() if state == "broken"}
    assert (result.code, set(broken)) == (1, {"llm", "encoder", "source wikipedia", "knowledge graph", "bank old"})
    assert "DKFND_LLM_KEY" in broken["llm"]
    assert "s3cret" not in result.out + result.err
