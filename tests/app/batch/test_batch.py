import csv
import datetime
import io
import sys

import openpyxl
import pytest

from dkfnd.app.batch import outputs, run
from dkfnd.app.batch.cluster import share_of
from dkfnd.app.demo.data import DATA
from support import ARTICLE, read_json_lines, write_rows
from support.browser import browser_page
from support.server import Reply, completion, page, wikipedia_page

HOSTILE = ['=HYPERLINK("x") dam', "+1 dam", "@dam now", "-2+3 dam", "<img src=x onerror=alert(1)> dam"]


@pytest.fixture
def judged(server):
    """Options under which a story is fake if it says "burst", and else real."""

    def reply(request):
        story = request.json["messages"][0]["content"].split("<article>")[-1]
        return completion(f"[This is {'fake' if 'burst' in story else 'real'} news] So.")

    server.replies = [reply]
    return ["--preset", "paper", "--llm", "openai:m", "--llm-url", server.url, "--search", "none"]


def story(text, **more):
    return {"text": text, "evidence": ["It stands."], **more}


def test_order_is_kept_twins_are_checked_once_and_bad_rows_are_errors(dkfnd, tmp_path, judged, server):
    rows = [story("It burst.", id="a"), {"id": "b", "text": ""}, 5, story("It burst.", id="c"), story("It held.")]
    result = dkfnd("batch", write_rows(tmp_path / "in.jsonl", rows), "--out", tmp_path / "out.jsonl", *judged)
    reports = read_json_lines(tmp_path / "out.jsonl")
    assert [report["verdict"] for report in reports] == ["fake", "error", "error", "fake", "real"]
    assert ([report["id"] for report in reports[:4]], len(server.requests)) == (["a", "b", "", "c"], 2)
    assert reports[2]["explanation"].startswith("line 3")
    assert (result.code, "2 fake, 1 real, 0 unverified, 2 error" in result.err) == (0, True)
    assert "## Fake: It burst." in dkfnd("show", tmp_path / "out.jsonl", "c", "--format", "markdown").out


def test_only_this_runs_own_file_is_replaced_unasked(dkfnd, tmp_path, judged, server):
    items, out = write_rows(tmp_path / "in.jsonl", [story("It burst.")]), tmp_path / "out.jsonl"
    command = ["batch", items, "--out", out, *judged]
    out.write_text("earlier work")
    assert (dkfnd(*command).code, out.read_text()) == (2, "earlier work")
    assert "names the input" in dkfnd("batch", items, "--out", items, "--overwrite").err
    assert dkfnd(*command, "--overwrite", "--llm", "hf:/absent").code == 1
    assert out.read_text() == "earlier work"
    assert (dkfnd(*command, "--overwrite").code, "Already done" in dkfnd(*command).err) == (0, True)
    assert (dkfnd(*command, "--seed", "1").code, dkfnd(*command, "--out", tmp_path / "q.csv").code) == (2, 0)
    assert len(server.requests) == 1
    assert (dkfnd(*command, "--overwrite").code, len(server.requests)) == (0, 2)
    out.write_text(out.read_text() + "an editor's note")
    assert dkfnd(*command).code == 2


def test_a_full_disk_loses_nothing_and_changes_reuse_nothing_stale(dkfnd, tmp_path, judged, server, monkeypatch):
    items, out = (
        write_rows(tmp_path / "in.jsonl", [story("It burst.", id=1), story("It held.")]),
        tmp_path / "out.jsonl",
    )
    command = ["batch", items, "--out", out, *judged]

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(outputs.os, "fsync", full)
        assert "No space left" in dkfnd(*command).err
        assert (dkfnd(*command, "--seed", "1").code, len(server.requests), out.exists()) == (1, 4, False)
    write_rows(items, [story("It never gave way.", id=1), story("It held.")])
    assert (dkfnd(*command).code, len(server.requests)) == (0, 5)
    assert [report["verdict"] for report in read_json_lines(out)] == ["real", "real"]


def test_a_spent_quota_stops_the_run_and_the_same_command_ends_it(dkfnd, tmp_path, judged, server, monkeypatch):
    monkeypatch.setattr(run, "FAILURES_IN_A_ROW", 3)
    monkeypatch.setenv("DKFND_WIKIPEDIA_URL", f"{server.url}/wiki")
    llm, searches = server.replies[0], iter(range(4))

    def reply(request):
        if request.path != "/wiki":
            return llm(request)
        spent = next(searches, None) is None
        return Reply(status=429, headers={"retry-after": "999"}) if spent else wikipedia_page("Dam", "It stands.")

    server.replies = [reply]
    items = write_rows(tmp_path / "in.jsonl", [{"text": f"Volcano{letter}"} for letter in "abcdefghijkl"])
    command = ["batch", items, "--out", tmp_path / "out.jsonl", *judged[:-1], "wikipedia", "--concurrency", 1]
    stopped = dkfnd(*command)
    assert (stopped.code, "3 items in a row failed" in stopped.err) == (1, True)
    searches = iter(range(8))
    assert dkfnd(*command).code == 0
    assert [report["verdict"] for report in read_json_lines(tmp_path / "out.jsonl")] == ["real"] * 12


def test_links_from_standard_input_and_only_passing_failures_are_tried_again(dkfnd, tmp_path, server, monkeypatch):
    pages = {"/ok": page(ARTICLE), "/dead": Reply(status=404), "/busy": Reply(status=503)}
    server.replies = [lambda request: pages[request.path]]
    monkeypatch.setenv("DKFND_PRIVATE_HOSTS", "127.0.0.1")

    def batch():
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(server.url + p for p in pages).encode()))
        )
        server.requests.clear()
        assert dkfnd("batch", "-", "--out", tmp_path / "out.jsonl", "--search", "none").code == 0
        return [report["verdict"] for report in read_json_lines(tmp_path / "out.jsonl")]

    assert batch() == ["unverified", "error", "error"]
    pages["/busy"] = page(ARTICLE)
    assert (batch(), [request.path for request in server.requests]) == (
        ["unverified", "error", "unverified"],
        ["/busy"],
    )


def test_sheets_keep_the_users_columns_and_hold_no_formula(dkfnd, tmp_path):
    book, day = openpyxl.Workbook(), datetime.datetime(2020, 3, 4)
    for row in [["Post", "=Verdict", "Verdict", "Seen"], *([text, -3, "mine", day] for text in HOSTILE)]:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
    book.save(tmp_path / "in.xlsx")
    outs = ["--out", tmp_path / "out.xlsx", "--out", tmp_path / "out.csv"]
    assert dkfnd("batch", tmp_path / "in.xlsx", *outs, "--search", "none").code == 0

    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    header, *rows = (row[:5] for row in sheet.values)
    assert header == ("Post", "=Verdict", "Verdict", "Seen", "dkfnd_verdict")
    assert rows == [(text, -3, "mine", day, "unverified") for text in HOSTILE]
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    table = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0].removeprefix("'") for row in table[1:]] == HOSTILE
    assert {cell for row in table for cell in row if cell.startswith(tuple("=+-@"))} == {"-3"}


def test_the_queue_ranks_groups_filters_and_keeps_text_as_text(dkfnd, tmp_path, judged):
    hoax = "The great dam at Lake Orrin burst in the night and flooded every farm in the valley"
    rows = [
        story("The ferry is on time."),
        story(hoax),
        story(HOSTILE[-1], url="javascript:alert(1)"),
        story(f"RT @ann: {hoax.upper()}!! https://t.example/1 #dam"),
    ]
    dkfnd("batch", write_rows(tmp_path / "in.jsonl", rows), "--out", tmp_path / "queue.html", *judged)
    with browser_page() as queue:
        queue.goto((tmp_path / "queue.html").as_uri())
        assert queue.locator(".group > .entry .headline").all_inner_texts() == [hoax, rows[0]["text"], HOSTILE[-1]]
        assert queue.locator(".copies > summary").inner_text() == "Seen 2 times"
        assert queue.locator("img, a").count() == 0
        queue.locator(".entry > summary").first.click()
        assert queue.locator("blockquote").first.is_visible()
        queue.get_by_label("Filter by words").fill("FERRY")
        assert queue.locator(".headline:visible").all_inner_texts() == [rows[0]["text"]]


def test_an_item_past_the_limit_is_an_error_row_and_a_wrong_column_is_refused(dkfnd, tmp_path):
    (items := tmp_path / "in.csv").write_text(f"text\n{'word ' * 300_000}\nShort enough\n")
    command = ["batch", items, "--out", tmp_path / "out.jsonl", "--search", "none"]
    assert "no column 'Post'" in dkfnd(*command, "--column", "title=Post").err
    dkfnd(*command)
    long, short = read_json_lines(tmp_path / "out.jsonl")
    assert (long["verdict"], "1000000" in long["explanation"], short["verdict"]) == ("error", True, "unverified")


@pytest.mark.models
def test_top_spends_the_searches_on_the_likeliest_fakes(dkfnd, warm, tmp_path, server, monkeypatch):
    monkeypatch.setenv("DKFND_SEARXNG_URL", server.url)
    monkeypatch.setenv("DKFND_CLAIMS", "1")
    server.replies = [Reply({"results": []})]
    options = ["--examples", DATA / "examples.jsonl", "--search", "searxng", "--top", 1]
    assert "not sought for 4" in dkfnd("batch", DATA / "items.jsonl", "--out", tmp_path / "out.jsonl", *options).err
    reports = read_json_lines(tmp_path / "out.jsonl")
    assert [report["id"] for report in reports if report["outside"]["claims"]] == ["tap-water"]
    assert {"Port Ansel" in request.query["q"] for request in server.requests} == {True}
    assert (reports[1]["outside"]["reason"], "likeliest" in reports[1]["outside"]["explanation"]) == (
        "not_sought",
        True,
    )


@pytest.mark.parametrize(("nodes", "workers", "share"), [([8, 8, 8], 2, 8), ([8, 8, 8], 4, 4), ([16, 2], 3, 5)])
def test_each_of_rays_workers_fits_on_one_node(nodes, workers, share):
    assert share_of(nodes, workers) == share
