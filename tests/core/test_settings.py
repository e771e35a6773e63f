import pytest

from dkfnd import InputError, Settings


def test_the_defaults_are_those_of_section_5_1_2():
    s = Settings()
    assert (s.concepts, s.neighbours, s.documents, s.kept_examples, s.kept_documents) == (5, 5, 8, 2, 2)
    assert (s.temperature, s.top_k, s.top_p, s.max_new_tokens) == (0.7, 50, 0.95, 256)


def test_arguments_beat_variables_which_beat_defaults(monkeypatch):
    monkeypatch.setenv("DKFND_SEED", "3")
    monkeypatch.setenv("DKFND_SEARCH", "wikipedia, serpapi")
    assert Settings.of(seed=None).seed == 3
    assert Settings.of(seed=4).seed == 4
    assert Settings.of().search == ("wikipedia", "serpapi")


def test_a_misspelt_setting_is_named():
    with pytest.raises(InputError, match="exampels"):
        Settings.of(exampels="a.csv")


def test_keys_are_shown_nowhere():
    assert "hunter2" not in repr(Settings.of(serpapi_key="hunter2", llm_key="hunter2\n"))
    with pytest.raises(InputError, match="llm_key") as refusal:
        Settings.of(llm_key="hunter2\nx")
    assert "hunter2" not in str(refusal.value)
