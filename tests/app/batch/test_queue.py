"""What an editor relies on in the queue and the sheets."""

import csv

import openpyxl
import pytest
from playwright.sync_api import expect

from dkfnd.app.batch.ledger import Ledger, Outcome
from dkfnd.tools.readers.row import named_row
from dkfnd.tools.text.stories import story_key
from support import ARTICLE, read_json_lines, write_rows
from support.browser import browser_page
from support.reports import report_on
from support.server import page


@pytest.mark.parametrize(("one", "other"), [("won", "lost"), ("safe", "unsafe"), ("1932", "1975"), ("did", "did not")])
def test_one_word_makes_another_story(one, other):
    post = "The people of the whole valley of Lake Orrin were told on Monday that it {} after all"
    assert story_key(post.format(one)) != story_key(post.format(other))


def test_top_is_spent_on_distinct_stories(tmp_path):
    texts = ["The dam burst https://t.example/1", "RT @ann: The dam burst https://t.example/2", "The mill fell"]
    with Ledger.open(tmp_path, tmp_path / "out.csv", "settings") as ledger:
        ledger.read(named_row("a line", {"text": text}) for text in texts)
        for number in ledger.waiting("examples", again=False):
            ledger.record(Outcome(ledger.task(number, "examples"), report_on()))
        ledger.choose(2)
        assert ledger.waiting("full", again=False) == [1, 3]


def test_the_queue_searches_the_items_and_their_columns_and_says_what_was_not_checked(dkfnd, tmp_path):
    rows = [
        {"text": "Filler words. " * 200 + "It’s Zoë’s boat.", "Desk": "harbour", "Seen at": "https://posts.example/1"},
        {"text": "The mill fell.", "Desk": "city"},
        {"text": "THE MILL FELL!", "Desk": "night"},
        {"Desk": "empty"},
    ]
    outs = ["--out", tmp_path / "queue.html", "--out", tmp_path / "out.csv"]
    dkfnd("batch", write_rows(tmp_path / "in.jsonl", rows), *outs, "--search", "none")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["evidence_state"] for row in csv.DictReader(file)] == ["not sought"] * 3 + ["failed"]
    with browser_page() as queue:
        queue.goto((tmp_path / "queue.html").as_uri())

        def found(words):
            queue.get_by_label("Filter by words").fill(words)
            return queue.locator(".headline:visible").count(), queue.locator(".count").all_inner_texts()[1]

        assert "the item is empty" in queue.locator("[data-verdict=error] > summary").inner_text()
        assert "line 2" in queue.locator(".entry > summary", has_text="The mill fell.").first.inner_text()
        assert queue.locator(".state").count() == 3
        assert [found(words) for words in ("zoe's", "mill", "night", "examples")] == [
            (1, "1"),
            (2, "2"),
            (1, "1"),
            (0, "0"),
        ]
        assert queue.locator("a[href='https://posts.example/1']").count() == 1


def test_the_end_of_a_long_queue_can_be_found_and_reached(dkfnd, tmp_path):
    rows = [{"text": f"The mill of miller{number}x fell."} for number in range(260)]
    dkfnd("batch", write_rows(tmp_path / "in.jsonl", rows), "--out", tmp_path / "queue.html", "--search", "none")
    with browser_page() as queue:
        queue.goto((tmp_path / "queue.html").as_uri())
        (last := queue.locator(".entry").last).locator("summary").click()
        assert "miller259x" in last.locator(".article").inner_text()
        queue.get_by_label("Filter by words").fill("miller200x")
        expect(queue.locator(".headline", has_text="miller200x")).to_be_in_viewport()


def test_a_workbook_keeps_its_sheets_links_and_formats(dkfnd, tmp_path, server, monkeypatch):
    monkeypatch.setenv("DKFND_PRIVATE_HOSTS", "127.0.0.1")
    server.replies, book = [page(ARTICLE)], openpyxl.Workbook()
    sheet = book.create_sheet("Monday")
    for row in (["Our links"], ["Link", "Share"], ["Open", 0.25]):
        sheet.append(row)
    sheet["A3"].hyperlink, sheet["B3"].number_format = f"{server.url}/dam", "0%"
    book.save(tmp_path / "in.xlsx")
    assert dkfnd("batch", tmp_path / "in.xlsx", "--out", tmp_path / "out.xlsx", "--search", "none").code == 0
    written = openpyxl.load_workbook(tmp_path / "out.xlsx")["Monday"]
    assert (written["A3"].hyperlink.target, written["B3"].number_format) == (f"{server.url}/dam", "0%")
    assert dict(zip(*list(written.values)[1:], strict=True))["headline"] == "The dam holds"


def test_a_list_that_has_grown_is_run_again_unasked_and_one_that_has_shrunk_is_not(dkfnd, tmp_path):
    def run(*texts):
        items = write_rows(tmp_path / "in.jsonl", [{"text": text} for text in texts])
        return dkfnd("batch", items, "--out", tmp_path / "out.jsonl", "--search", "none").code

    assert [run("One."), run("One.", "Two."), run("Two.")] == [0, 0, 2]
    assert len(read_json_lines(tmp_path / "out.jsonl")) == 2


def test_right_to_left_text_keeps_its_direction_in_the_queue(dkfnd, tmp_path):
    rows = [{"text": "انهار السد في عام 2020!", "note": "هذا خبر قديم، <b>أليس</b> كذلك؟"}]
    dkfnd("batch", write_rows(tmp_path / "in.jsonl", rows), "--out", tmp_path / "queue.html", "--search", "none")
    with browser_page() as queue:
        queue.goto((tmp_path / "queue.html").as_uri())
        for part in (".headline", ".article", ".cell bdi"):
            assert queue.locator(part).last.evaluate("node => getComputedStyle(node).direction") == "rtl"
        assert queue.locator(".cell bdi").last.text_content() == rows[0]["note"]
