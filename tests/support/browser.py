"""Chromium, which can reach loopback and nothing else."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def browser_page(**options):
    """Fails if the page raises an error, or asks another site for anything."""
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    problems = []
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=program, args=[rules, "--no-proxy-server"])
        page = browser.new_page(**options)
        page.set_default_timeout(60_000)
        own = ("http://127.0.0.1", "file:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        page.on("pageerror", lambda error: problems.append(error))
        yield page
        browser.close()
    assert problems == []
