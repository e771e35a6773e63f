"""The chat page in Chromium, on the real server and real models."""

import threading

import pytest
from playwright.sync_api import expect

from dkfnd.app.demo.data import DATA
from support import ARTICLE, read_json_lines
from support.browser import browser_page
from support.processes import BIN, serving
from support.server import Reply, free_port
from support.server import page as served

MARKUP = '<img src=x onerror="document.title=1">'
expect.set_options(timeout=60_000)


@pytest.mark.models
def test_the_whole_flow(warm, tmp_path, server, monkeypatch, dkfnd):
    port, searched = free_port(), threading.Event()
    hits = [
        {"content": document["text"], "title": f"{document['title']} {MARKUP}", "url": f"https://docs.example/{number}"}
        for number, document in enumerate(read_json_lines(DATA / "documents.jsonl")[8:10])
    ]
    hits.append(
        {"content": "Tomas Brandt teaches physics, and once wrote of the Aldous Prize.", "url": "javascript:alert(1)"}
    )
    server.replies = [lambda _: searched.wait(120) and Reply({"results": hits})]
    for name, value in {
        "SEARXNG_URL": server.url,
        "SEARCH_TIMEOUT": "120",
        "SEARCH_PATIENCE": "0",
        "SEARCH_CACHE_HOURS": "0",
        "CLAIMS": "1",
    }.items():
        monkeypatch.setenv(f"DKFND_{name}", value)
    address, command = (
        f"http://127.0.0.1:{port}",
        [BIN / "dkfnd", "serve", "--demo", "--search", "searxng", "--port", port],
    )

    with browser_page(permissions=["clipboard-read", "clipboard-write"]) as page:
        message, verdict = page.get_by_role("textbox"), page.get_by_label("Verdict")
        with serving(command, f"{address}/health", tmp_path / "log"):
            page.goto(address)
            page.get_by_role("button", name="Physicist Tomas Brandt").click()
            expect(page.locator(".inside > header .badge")).to_have_text("looks real")
            assert (verdict.count(), page.locator(".arbiter").is_visible()) == (0, False)
            searched.set()

            expect(verdict.locator("h2")).to_have_text("Fake")
            expect(page.locator(".arbiter")).to_contain_text("A source speaks to the claim")
            expect(page.locator(".item mark.refuted")).to_contain_text("stripped of the Aldous Prize")
            expect(verdict.locator("figcaption a").first).to_contain_text(MARKUP)
            assert page.locator("#thread img, a[href^=javascript]").count() == 0

            searches = len(server.requests)
            message.fill("what is the source?")
            message.press("Enter")
            expect(page.locator(".answer")).to_contain_text("https://docs.example/")
            assert len(server.requests) == searches

            page.get_by_role("button", name="Copy").click()
            expect(verdict).to_contain_text("Copied")
            assert page.evaluate("navigator.clipboard.readText()").startswith("## Fake")
            with page.expect_download() as download:
                page.get_by_label("Download as ClaimReview").click()
            assert '"False"' in download.value.path().read_text()
            page.get_by_role("button", name="Right").press("Enter")
            expect(verdict).to_contain_text("Added to the bank")
            assert "9 fake, 8 real" in dkfnd("examples", "list").out

            searched.clear()
            message.fill(f"The ferry to Marrow Island sank {MARKUP} in 1950.")
            message.press("Enter")
            expect(page.locator(".item mark")).to_contain_text(MARKUP)
            page.keyboard.press("Escape")
            expect(page.get_by_role("alert")).to_contain_text("Stopped.")
            server.replies = [Reply(status=500)]
            searched.set()
            page.get_by_role("button", name="Check it again").click()
            expect(verdict).to_contain_text("SearXNG answered HTTP 500")
        expect(page.locator("#banner")).to_contain_text("cannot be reached")

        monkeypatch.setenv("DKFND_TOKEN", "a-long-enough-token")
        with serving(command, f"{address}/health", tmp_path / "log"):
            for token in ("a-wrong-token", "a-long-enough-token"):
                expect(page.get_by_text("That token is wrong")).to_be_visible(visible=token != "a-wrong-token")
                page.get_by_label("This server needs its token.").fill(token)
                page.keyboard.press("Enter")
            expect(verdict).to_contain_text("SearXNG")
            expect(page.locator("#entries [aria-current=true]")).to_contain_text("ferry")
            page.set_viewport_size({"width": 375, "height": 700})
            page.get_by_role("button", name="History", exact=True).click()
            page.locator("#entries .open", has_text="Physicist").click()
            expect(page.locator(".answer")).to_contain_text("https://docs.example/")
            assert page.evaluate("[document.documentElement, scroller].every(e => e.scrollWidth <= innerWidth)")
            page.get_by_role("button", name="History", exact=True).click()
            page.once("dialog", lambda dialog: dialog.accept())
            page.get_by_role("button", name="Delete all history").click()
            expect(page.locator("#entries li")).to_have_count(0)
        assert page.title() == "dkfnd"


@pytest.mark.models
def test_a_dropped_file_is_checked_and_an_editors_ruling_catches_the_repeat(tmp_path):
    port = free_port()
    address, command = f"http://127.0.0.1:{port}", [BIN / "dkfnd", "serve", "--search", "archive", "--port", port]
    (tmp_path / "post.txt").write_text("The Orrin ferry sank on its way to Marrow Island.")
    with browser_page() as page, serving(command, f"{address}/health", tmp_path / "log"):
        verdict = page.get_by_label("Verdict")
        page.goto(address)
        page.locator("#file").set_input_files(tmp_path / "post.txt")
        expect(verdict.locator("h2")).to_have_text("Unverified")
        page.get_by_text("Record your own ruling").click()
        page.get_by_label("Rating").select_option("False")
        page.get_by_label("Note", exact=True).fill(f"It is in the harbour. {MARKUP}")
        page.get_by_role("button", name="Save the ruling").click()
        expect(verdict).to_contain_text("next repeat will be caught")
        page.locator("#message").fill("The ferry from Orrin went down while sailing to Marrow Island.")
        page.locator("#message").press("Enter")
        expect(verdict.locator("h2")).to_have_text("Fake")
        expect(page.get_by_label("Checked before")).to_contain_text(f"It is in the harbour. {MARKUP}")


@pytest.mark.models
def test_an_editor_corrects_a_check_and_finds_her_way_back(tmp_path, server, monkeypatch):
    port = free_port()
    hit = {
        "content": "The painter Ann Lee, born in Oslo, has a new show.",
        "url": "https://www.bbc.com/lee",
        "publishedDate": "2020-03-04",
    }
    server.replies = [lambda request: served(ARTICLE) if request.path == "/dam" else Reply({"results": [hit]})]
    monkeypatch.setenv("DKFND_SEARXNG_URL", server.url)
    monkeypatch.setenv("DKFND_PRIVATE_HOSTS", "127.0.0.1")
    address, command = f"http://127.0.0.1:{port}", [BIN / "dkfnd", "serve", "--search", "searxng", "--port", port]
    with browser_page() as page, serving(command, f"{address}/health", tmp_path / "log"):
        verdict, entries = page.get_by_label("Verdict"), page.locator("#entries li")

        def say(text, presses=1):
            page.locator("#message").fill(text)
            for _ in range(presses):
                page.locator("#message").press("Enter")

        page.goto(address)
        say("Ann Lee was\nborn in Rome.")
        expect(verdict).to_contain_text("What sources say instead")
        expect(verdict.locator("figcaption")).to_contain_text("2020-03-04 · an established outlet")
        say("can that site be trusted?", presses=2)
        expect(page.locator(".answer")).to_have_text(["bbc.com: an established outlet. It is dated 2020-03-04."])
        page.get_by_role("button", name="Strike out").click()
        expect(verdict.locator("h2")).to_have_text("Unverified")
        assert "--" not in page.locator("#thread").inner_text()

        page.get_by_text("Correct the claim").click()
        page.get_by_label("Wording").fill("The dam at Lake Orrin came through the storm unharmed.")
        page.get_by_label("Evidence", exact=True).fill(f"{server.url}/dam")
        page.get_by_role("button", name="Check again").click()
        expect(verdict.locator("h2")).to_have_text("Real")
        expect(verdict.locator("figcaption a")).to_have_attribute("href", f"{server.url}/dam")
        expect(entries).to_have_count(3)
        page.go_back()
        expect(verdict.locator("h2")).to_have_text("Unverified")

        say("Did the mill burn down?")
        page.get_by_role("button", name="I was asking about the last report").click()
        expect(page.locator(".question")).to_have_text("Did the mill burn down?")

        entries.first.get_by_role("button", name="Delete").dblclick()
        expect(page.locator(".doomed")).to_have_count(1)
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".doomed")).to_have_count(0)

        page.request.delete(f"{address}/api/history")
        say("Ann Lee was born in Oslo.")
        expect(verdict.locator("h2")).to_have_text("Real")


def test_right_to_left_text_keeps_its_direction(tmp_path):
    address = f"http://127.0.0.1:{(port := free_port())}"
    command = [BIN / "dkfnd", "serve", "--search", "none", "--port", port]
    with serving(command, f"{address}/health", tmp_path / "log"), browser_page() as page:
        page.goto(address)
        page.get_by_role("textbox").fill("انهار السد في عام 2020!")
        page.get_by_role("textbox").press("Enter")
        expect(page.locator(".article")).to_have_css("direction", "rtl")
        shown = page.evaluate(
            "async text => (await import('./page/dom.js')).el('p', {}, text).innerHTML", "It says “انهار 5!” (in 2020)."
        )
        assert shown == "It says “<bdi>انهار 5!</bdi>” (in 2020)."
