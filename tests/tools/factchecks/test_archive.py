import sqlite3
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import InputError
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.factchecks.retrieval import ArchiveSource
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.readers.reviews import Review
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.cache import Cache
from dkfnd.tools.text.languages import ByLanguage
from support.scripted import LetterEmbeddings

DAM = Review(claim="The dam has burst.", rating="Unproven", url="https://desk.example/dam", date="2024-03-04")
MILL = Review(claim="The mill burned down.", rating="True")


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "factchecks.sqlite")


def source_of(archive):
    letters = SentenceVectors(LetterEmbeddings(), None, Cache(archive.path.parent))
    return ArchiveSource(archive, ByLanguage(letters, letters))


def test_reading_an_empty_archive_makes_no_file(archive):
    assert (archive.revision, archive.count(), archive.by_words("dam", 5), archive.path.exists()) == ("", 0, {}, False)


def test_adding_again_changes_nothing(archive):
    same_day = [DAM, MILL, DAM.model_copy(update={"rating": "False"})]
    archive.add(same_day)
    before = archive.revision, list(archive.newest())
    assert archive.add(same_day) == {"known": 3}
    assert (archive.revision, list(archive.newest())) == before


@pytest.mark.parametrize("order", [1, -1])
def test_the_newer_review_stands_whichever_came_first(archive, order):
    newer = Review(claim="the dam has burst", rating="False", url="http://www.desk.example/dam/", date="2024-03-09")
    for review in [DAM, newer][::order]:
        archive.add([review])
    assert list(archive.newest()) == [newer]
    assert [check.rating for check in source_of(archive).nearest("dam")] == ["False"]


def test_a_killed_write_leaves_it_whole(archive):
    archive.add([DAM])
    script = """import os, sys, pathlib
from dkfnd.tools.factchecks.archive import Archive, Review
def reviews():
    yield from (Review(claim=f"Claim {n} " + "word " * 300) for n in range(3000))
    os._exit(9)
Archive(pathlib.Path(sys.argv[1])).add(reviews())"""
    assert subprocess.run([sys.executable, "-c", script, archive.path]).returncode == 9
    assert (list(archive.newest()), archive.by_words("word", 5)) == ([DAM], {})


def test_removal_is_by_id_or_link_and_all_or_nothing(archive):
    archive.add([DAM, MILL])
    with pytest.raises(InputError, match="none was removed"):
        archive.remove([MILL.id, ""])
    assert (archive.remove([MILL.id, DAM.url]), archive.revision) == (2, "")


def test_a_newer_format_is_refused(archive):
    archive.add([DAM])
    sqlite3.connect(archive.path).execute("PRAGMA user_version = 2").connection.close()
    with pytest.raises(InputError, match="newer dkfnd"):
        archive.count()


@given(st.text('dam "*:^(-ORNEAR\0', max_size=30))
def test_no_text_is_query_syntax(archive, text):
    archive.add([DAM])
    assert list(archive.by_words(f"{text} burst", 5)) == [1]


def test_checks_are_found_by_words_until_embedded_and_only_new_ones_are_embedded(archive):
    archive.add([*(Review(claim=f"Filler {number}") for number in range(300)), DAM])
    source = source_of(archive)
    with journal.keeping() as kept:
        assert [check.text for check in source.nearest("A dam is bursting")] == [DAM.claim]
    assert "by words alone" in kept.notes[0]
    source.embed()
    archive.add([MILL])
    assert source.unembedded() == 1
    assert (source.nearest("mill burned")[0].text, source.unembedded()) == (MILL.claim, 0)
