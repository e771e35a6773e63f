import json
from collections import Counter

from dkfnd.tools.readers.items import read_labelled
from support import shared


def test_the_crawlers_folders_are_read_without_placeholders_links_or_dates():
    examples = [example for _, example in read_labelled(shared("files/fakenewsnet_dataset/politifact"))]
    assert [(e.item.id, e.label) for e in examples] == [("politifact11773", "fake"), ("politifact12945", "real")]
    assert all(e.item.title and len(e.item.text) > 1000 and not e.item.url and not e.item.date for e in examples)
    assert len(read_labelled(shared("files/fakenewsnet_dataset"))) == 4


def test_the_lists_give_titles_labelled_by_their_file():
    examples = [example for _, example in read_labelled(shared("files/fakenewsnet_csv"))]
    assert Counter(example.label for example in examples) == {"fake": 26, "real": 24}, (
        "one of the 25 real titles is a repeat"
    )
    assert not any(example.item.url or example.item.tweets for example in examples)


def test_tweets_are_read_and_a_story_under_both_labels_is_left_out(tmp_path):
    for place, word in {"fake/a": "one", "real/b": "one", "real/c": "two", "real/d": "two"}.items():
        (tmp_path / place / "tweets").mkdir(parents=True)
        (tmp_path / place / "news content.json").write_text(json.dumps({"text": f"{word} " * 50}))
        (tmp_path / place / "tweets/1.json").write_text('{"id": 1, "text": "Wow"}')
    ((_, example),) = read_labelled(tmp_path)
    assert (example.item.id, example.item.tweets) == ("c", ("Wow",))
