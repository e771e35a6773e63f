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
