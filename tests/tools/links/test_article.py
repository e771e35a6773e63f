import json

import pytest

from dkfnd.errors import PageError
from dkfnd.tools.links.article import article_in
from support import ARTICLE, shared

LEAD = "<p>The council met on Monday to discuss the dam. Engineers said that it had been inspected twice this year.</p>"
FILLER = (
    "<p>We are sorry for the trouble that this may cause you. Please go back to the front page, or write to us.</p>"
)


def test_the_saved_pages_come_out_right():
    folder = shared("files/pages")
    for expected in json.loads((folder / "expected.json").read_bytes())["pages"]:
        found = article_in((folder / expected["file"]).read_bytes(), expected["url"])
        assert found["title"] in (expected["title"], expected["h1"])
        assert expected["body_phrase"] in " ".join(found["text"].split())
        days = ["2018-10-11"] if "wday" in expected["file"] else ["2019-11-18", "2019-11-19", "2019-11-20"]
        assert found["date"] in days, expected["file"]


def test_a_short_article_is_read():
    assert article_in(ARTICLE)["title"] == "The dam holds"


@pytest.mark.parametrize(
    ("title", "body", "cause"),
    [
        ("The dam", f"{LEAD * 2}<p>Subscribe to continue reading. Already a subscriber? Sign in.</p>", "paywall"),
        (
            "The dam",
            f'{LEAD * 3}<script type="application/ld+json">{{"isAccessibleForFree": false}}</script>',
            "paywall",
        ),
        ("The Daily", '<form><p>Your account</p><input type="password"></form>', "login"),
        ("The Daily", f"<p>Please log in to continue to the story that you asked for.</p>{FILLER}", "login"),
        ("Page not found | The Daily", FILLER * 3, "placeholder"),
        ("daily.example", f"<p>This domain is for sale. Make an offer for it today.</p>{FILLER}", "placeholder"),
        (
            "The Daily",
            "".join(
                f'<div><h2><a href="/{n}">Story {n}</a></h2>{LEAD.replace("dam", f"dam {n}")}</div>' for n in range(9)
            ),
            "not an",
        ),
        ("Shop", "<ul><li>Boots, 40</li><li>Hats, 12</li></ul>", "not an"),
    ],
)
def test_a_page_that_is_no_article_is_unreadable(title, body, cause):
    with pytest.raises(PageError, match=cause):
        article_in(f"<html><head><title>{title}</title></head><body><main>{body}</main></body></html>")


def test_the_hard_pages_come_out_right():
    folder = shared("cases/pages")
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        if expected.get("refused"):
            with pytest.raises(PageError):
                article_in((folder / name).read_bytes())
            continue
        found = article_in((folder / name).read_bytes())
        assert found["title"] == expected.get("title", expected.get("title_contains", found["title"]))
        assert all(part in found["text"] for part in expected.get("contains", ())), name
        assert not any(part in found["text"] for part in expected.get("lacks", ())), name


@pytest.mark.parametrize(
    ("title", "headline"),
    [
        ("Dam has burst - or has it? | The Daily", "Dam has burst - or has it?"),
        ("Orrin Post – Dam has burst – again", "Dam has burst – again"),
        ("Dam has burst - Orrin Post", "Dam has burst"),
        ("Dam Has Burst - Police Deny It", "Dam Has Burst - Police Deny It"),
    ],
)
def test_a_headline_loses_the_sites_name_and_nothing_else(title, headline):
    page = ARTICLE.replace(b"<h1>The dam holds</h1>", b"").replace(b"The dam holds", title.encode())
    assert article_in(page, "https://orrinpost.example/dam")["title"] == headline


def test_a_consent_wall_in_another_language_is_refused_and_a_story_about_cookies_is_not():
    wall = "<p>Wir und unsere Partner verwenden Cookies, um Inhalte und Werbung für Sie anzupassen, Nummer {}.</p>"
    with pytest.raises(PageError, match="consent"):
        article_in(f"<html><body><div>{''.join(map(wall.format, range(4)))}<button>Ja</button></div></body></html>")
    story = ARTICLE.replace(b"dam", b"cookie and privacy law").replace(b"article>", b"div>")
    assert "Engineers" in article_in(story)["text"]
