"""The API on a real socket, with a scripted LLM."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
import uvicorn

from dkfnd import Detector
from dkfnd.app.server import events as server_events
from dkfnd.app.server import protocol
from dkfnd.app.server.api import create_app
from dkfnd.app.server.check_queue import MOST_WAITING
from dkfnd.app.server.guard import MAX_BODY_BYTES
from dkfnd.app.server.history import History
from dkfnd.report import Report, Run
from dkfnd.tools.examples.bank import Bank
from dkfnd.tools.presenting.wording import BASES, FINDINGS, chance_in_words
from dkfnd.tools.runtime import journal
from support.browser import browser_page
from support.processes import eventually
from support.scripted import ScriptedChat

ITEM = {"id": "a", "text": "The dam burst.", "evidence": [{"text": "The dam stands.", "url": "https://a.example/"}]}


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def serve(script=("[This is fake news] It stands.",), **options):
            detector = Detector(**{"preset": "paper", "llm": ScriptedChat(script=script), "search": "none", **options})
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            app = create_app(detector, History(tmp_path / "home"))
            server = uvicorn.Server(uvicorn.Config(app, http=protocol.WithHeaderDeadline, log_level="error"))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return stack.enter_context(
                httpx.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=60)
            )

        yield serve


def streamed(client, item, path="/api/stream?keep=true"):
    return [
        json.loads(line[6:]) for line in client.post(path, json=item).text.splitlines() if line.startswith("data: ")
    ]


def test_an_item_goes_in_and_a_report_comes_out_and_nothing_is_stored(start):
    client = start()
    report = client.post("/api/check", json={**ITEM, "label": "real"}).json()
    assert (report["id"], report["verdict"], client.get("/api/history").json()) == ("a", "fake", [])
    operation = client.get("/openapi.json").json()["paths"]["/api/check"]["post"]
    assert operation["responses"]["200"]["content"]["application/json"]["schema"]["$ref"].endswith("/Report")


@pytest.mark.models
def test_a_kept_check_can_be_asked_about_marked_and_deleted_after_a_restart(start, tmp_path):
    events = streamed(start(), ITEM)
    assert [event["type"] for event in (*events[:2], *events[-2:])] == ["status", "detected", "report", "kept"]
    client, path = start(script=["It is at https://a.example/ alone."]), f"/api/history/{events[-1]['entry']['id']}"
    assert "https://a.example/" in client.post(f"{path}/ask", json={"question": "source?"}).json()["answer"]
    assert client.post(f"{path}/ask", json={"question": "The bridge fell."}).json() == {"answer": None}
    for label in ("fake", "real"):
        entry = client.post(f"{path}/label", json={"label": label}).json()
    assert (entry["label"], len(entry["exchanges"])) == ("real", 1)
    assert [example.label for example in Bank(tmp_path / "home", "marked").examples()] == ["real"]
    one_class = start(examples="marked")
    assert (
        one_class.post("/api/check", json=ITEM).json()["verdict"],
        one_class.get("/api/setup").json()["examples"],
    ) == ("fake", 1)
    assert client.delete(f"{path}/label").json()["label"] is None
    client.delete(path)
    assert client.get(path).status_code == 404
    assert b"dam burst" not in (tmp_path / "home" / "history.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ({"json": ITEM, "headers": {"host": "rebound.example"}}, 400),
        ({"json": ITEM, "headers": {"origin": "https://other.example"}}, 403),
        ({"json": ITEM, "headers": {"origin": "null"}}, 403),
        ({"json": {**ITEM, "llm_url": "http://127.0.0.1:1"}}, 422),
        ({"json": {**ITEM, "examples": "labelled.csv"}}, 422),
        ({"json": {"text": ""}}, 422),
        ({"content": b"{", "headers": {"content-type": "application/json"}}, 422),
        ({"content": b"[" * 100_000, "headers": {"content-type": "application/json"}}, 400),
        ({"json": {"text": "a" * MAX_BODY_BYTES}}, 413),
        ({"content": [b"a" * 100_000] * 11}, 413),
    ],
)
def test_a_bad_request_is_refused_in_a_line(start, sent, status):
    response = start().post("/api/check", **sent)
    assert (response.status_code, len(response.json()["detail"]) < 200) == (status, True)


def test_a_path_is_only_a_text_and_a_private_link_is_not_fetched(start, server, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("Swordfish is the word.")
    client = start()
    assert "Swordfish" not in client.post("/api/check", json={"text": str(secret)}).text
    assert "private address" in client.post("/api/check", json={"url": server.url}).json()["explanation"]
    assert server.requests == []


def test_a_token_guards_the_api_but_not_the_page(start):
    client = start(token="a-long-enough-token")
    assert [client.get(path).status_code for path in ("/", "/health", "/api/history")] == [200, 200, 401]
    assert client.get("/api/history", headers={"authorization": "Bearer wrong"}).status_code == 401
    assert client.get("/api/history", headers={"authorization": "Bearer a-long-enough-token"}).status_code == 200


def test_a_full_queue_gives_429_and_each_client_its_own_report(start):
    gate = threading.Event()
    client = start(lambda prompt: gate.wait(30) and "[This is fake news] It stands.", concurrency=2)
    with ThreadPoolExecutor(2 + MOST_WAITING) as pool:
        waiting = [pool.submit(client.post, "/api/check", json={**ITEM, "id": n}) for n in range(2 + MOST_WAITING)]
        eventually(lambda: client.get("/health").json()["checks"] == len(waiting))
        refused = client.post("/api/stream", json=ITEM)
        gate.set()
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "2")
        assert [response.result().json()["id"] for response in waiting] == list(map(str, range(len(waiting))))


@pytest.mark.parametrize("path", ["/api/check", "/api/stream"])
def test_a_client_that_leaves_frees_its_work(start, path):
    class Endless:
        name = "endless"

        def search(self, query, limit):
            journal.sleep(300)

    client = start(search=Endless())
    with pytest.raises(httpx.ReadTimeout):
        client.post(path, json={"text": "Volcanoes"}, timeout=2)
    eventually(lambda: client.get("/health").json()["checks"] == 0)


def test_a_quiet_stream_is_kept_alive(start, monkeypatch):
    monkeypatch.setattr(server_events, "_SECONDS_BETWEEN_PINGS", 0.05)
    pinged = threading.Event()
    client = start(lambda prompt: pinged.wait(30) and "[This is fake news] It stands.")
    lines = []
    with client.stream("POST", "/api/stream", json=ITEM) as response:
        for line in response.iter_lines():
            lines.append(line)
            if line.startswith(":"):
                pinged.set()
    assert pinged.is_set()
    assert "event: report" in lines


def test_the_page_words_a_report_as_the_exports_do(start):
    chances = [0, 0.0099, 0.01, 0.125, 0.135, 0.5, 0.99, 0.9901, 1]
    report = {
        **Report.of_unreadable("a", "Why.", Run(preset="paper", models={})).model_dump(mode="json"),
        "basis": "both",
    }
    draw = """async ([report, chances]) => {
        const [{ outsideCard, verdictCard }, { el }] = [await import("./page/cards.js"), await import("./page/dom.js")];
        const claims = [{ stance: "not_enough", statement: "It burst." }];
        const cards = chances.map((p_fake) => verdictCard({ ...report, p_fake }));
        cards.push(outsideCard({ outside: { verdict: "unverified", claims }, words: {} }));
        return cards.map((card) => el("div", {}, card).textContent.toLowerCase());
    }"""
    address = str(start().base_url)
    with browser_page() as page:
        page.goto(address)
        *verdicts, outside = page.evaluate(draw, [report, chances])
    assert verdicts == [f"not checkedthe check failed. {BASES['both']}. {chance_in_words(p)}why." for p in chances]
    assert FINDINGS["not_enough"].lower() in outside


def test_a_missing_model_is_named(start):
    client = start(llm="hf:/absent")
    assert client.post("/api/check", json=ITEM).status_code == 503
    assert "Cannot load the model" in streamed(client, ITEM)[-1]["detail"]
    eventually(lambda: client.get("/health").json()["models"] == "failed")


def test_a_file_is_read_by_the_same_readers(start):
    client = start()
    read = client.post(
        "/api/read?name=a.csv", content="Message;Date\nThe dam burst.;2024-03-14".encode("utf-16")
    ).json()
    assert (read["text"], read["date"]) == ("The dam burst.", "2024-03-14")
    assert "save it as .png" in client.post("/api/read?name=a.heic", content=b"0" * 2 * MAX_BODY_BYTES).json()["detail"]


def test_a_corrupt_history_withholds_no_report_and_shows_no_path(start, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "history.sqlite").write_bytes(b"no database" * 100)
    *_, report, failure = streamed(start(), ITEM)
    assert (report["report"]["verdict"], failure["type"], str(tmp_path) in failure["detail"]) == (
        "fake",
        "error",
        False,
    )


def test_headers_that_never_end_do_not_hold_a_connection(start, monkeypatch):
    monkeypatch.setattr(protocol, "SECONDS_FOR_HEADERS", 0.3)
    with socket.create_connection(("127.0.0.1", start().base_url.port), timeout=20) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nHo")
        assert connection.recv(100) == b""
