import io

import pytest
from PIL import Image

from dkfnd import Detector, InputError
from dkfnd.tools.readers.items import only_item
from dkfnd.tools.readers.rows import rows_in
from dkfnd.tools.text.words import words
from support.browser import browser_page
from support.phone import PHONE, screenshot

POST = "The Orrin dam burst at 4 this morning and 12 villages are under water. Nobody is reporting it, so share this!"


def saved(picture, kind):
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.models
def test_a_post_is_read_without_the_apps_own_words_and_the_report_says_so():
    with browser_page(**PHONE) as page:
        pictures = [screenshot(page, POST, number) for number in (0, 1, 2, 4)]
    pictures[2] = saved(Image.open(io.BytesIO(pictures[2])), "WEBP")
    items = [only_item(rows_in(picture, "shot")) for picture in pictures]
    assert [words(item.text) for item in items] == [words(POST)] * 4
    (note,) = Detector(search="none").check(items[0]).notes
    assert ("picture itself was not checked" in note, items[0].text in note) == (True, True)


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (lambda: saved(Image.new("1", (8000, 8000)), "PNG"), "pixels"),
        (lambda: saved(Image.new("L", (20, 30_000)), "PNG"), "too long"),
        (lambda: saved(Image.effect_noise((300, 300), 50), "PNG")[:2000], "as a picture"),
        pytest.param(lambda: saved(Image.new("RGB", (300, 300)), "JPEG"), "No sentence", marks=pytest.mark.models),
    ],
)
def test_a_picture_that_cannot_be_read_is_refused_by_name(picture, cause):
    with pytest.raises(InputError, match=cause):
        rows_in(picture(), "shot")
