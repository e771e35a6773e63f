import threading

import pytest

from dkfnd.errors import StoppedError
from dkfnd.tools.runtime import journal, retries
from dkfnd.tools.runtime.retries import Setback, asked_wait, retried


def failing(*errors):
    left = list(errors)

    def request():
        if left:
            raise left.pop(0)
        return "answer"

    return request


def setback_in(error):
    return Setback("It is busy", *error.args) if isinstance(error, TimeoutError) else None


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(retries, "sleep", (asked := []).append)
    return asked


def test_pauses_double_and_are_told_once_each_to_the_log_and_the_journal(waits, caplog, monkeypatch):
    monkeypatch.setattr(journal.logger, "handlers", [caplog.handler])
    monkeypatch.setattr(journal.logger, "propagate", False)
    told = []
    with (
        caplog.at_level("INFO", journal.logger.name),
        journal.keeping(journal.Journal(lambda _, text: told.append(text))),
    ):
        assert retried(failing(TimeoutError(), TimeoutError()), setback_in) == "answer"
    assert waits == [0.5, 1]
    assert told == caplog.messages == ["It is busy; trying again in 0.5 s", "It is busy; trying again in 1.0 s"]


@pytest.mark.parametrize(
    ("errors", "waited"),
    [([KeyError()], []), ([TimeoutError(0)] * 3, [0, 0]), ([TimeoutError(30)] * 2, [30]), ([TimeoutError(46)], [])],
    ids=["lasting", "attempts", "patience", "too long"],
)
def test_the_last_error_is_raised_as_it_is(waits, errors, waited):
    with pytest.raises(type(errors[-1])):
        retried(failing(*errors), setback_in, patience=45)
    assert waits == waited


@pytest.mark.timeout(30)
def test_a_stopped_check_ends_during_the_pause():
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    with journal.keeping(journal.Journal(stop=stop)), pytest.raises(StoppedError):
        retried(failing(TimeoutError(300)), setback_in)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "30"}, 30),
        ({"retry-after": "1", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": "-1"}, None),
        ({"retry-after": "nan"}, None),
        ({}, None),
    ],
)
def test_only_a_plain_number_is_a_wait(headers, seconds):
    assert asked_wait(headers) == seconds
