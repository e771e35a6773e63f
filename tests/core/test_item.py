import pytest

from dkfnd import InputError, NewsItem


@pytest.mark.parametrize("item", ["", "  \n", "?!", {}, {"text": None, "tweets": ["only a tweet"]}])
def test_an_item_without_words_is_refused(item):
    with pytest.raises(InputError, match="empty; give it a text"):
        NewsItem.of(item)


@pytest.mark.parametrize("item", ["https://example.org/moon-is-cheese", {"url": "https://example.org/a"}])
def test_a_link_is_never_judged_as_if_it_were_the_story(item):
    news = NewsItem.of(item)
    assert (news.is_link, news.text, news.url.startswith("https://example.org/")) == (True, "", True)


def test_an_item_past_the_limit_is_refused():
    with pytest.raises(InputError, match="1000000"):
        NewsItem.of("a" * 1_000_001)


def test_the_title_stands_once():
    assert NewsItem(title="Dam opens", text="Dam opens\nIt is big.").article == "Dam opens\nIt is big."
    assert NewsItem(title="Dam opens", text="It is big.").article == "Dam opens\n\nIt is big."
    assert NewsItem(title="Dam opens").article == "Dam opens"


def test_items_are_the_same_only_when_all_their_content_is():
    plain = NewsItem.of({"text": "A story"}).fingerprint
    assert NewsItem.of({"text": "A story", "id": 7, "label": "fake"}).fingerprint == plain
    for more in ({"date": "2020-01-01"}, {"evidence": [{"text": "No."}]}, {"tweets": ["wow"]}):
        assert NewsItem.of({"text": "A story", **more}).fingerprint != plain


def test_half_an_emoji_does_not_spoil_an_item():
    assert NewsItem.of("Wow \ud83d").text == "Wow \ufffd"
