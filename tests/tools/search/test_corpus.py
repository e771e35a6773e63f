import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import InputError, NewsItem
from dkfnd.tools.search.corpus import Corpus, index_corpus
from dkfnd.tools.search.source import Query
from dkfnd.tools.text.passages import split_passages
from support import shared, write_rows

DOCUMENTS = [
    {"title": "Zürich", "text": "The city has many bridges.", "url": "https://example.org/z", "date": "2020"},
    {"title": "Oslo", "text": "The city lies on a fjord."},
]


def search(folder, *terms):
    return Corpus(folder).search(Query(terms, NewsItem(text="x")), 8)


@pytest.fixture
def documents(tmp_path):
    return write_rows(tmp_path / "documents.jsonl", DOCUMENTS)


@pytest.mark.parametrize("packed", [False, True])
def test_passages_are_found_by_title_and_by_stem(tmp_path, documents, packed):
    if packed:
        (tmp_path / "d.jsonl.gz").write_bytes(gzip.compress(documents.read_bytes()))
    index_corpus(tmp_path / "d.jsonl.gz" if packed else documents, out := tmp_path / "corpus")
    (found,) = search(out, "ZURICH")
    assert found.model_dump() == {**DOCUMENTS[0], "source": "corpus:corpus"}
    assert [passage.title for passage in search(out, "bridge", "city")] == ["Zürich", "Oslo"]
    assert [passage.title for passage in search(out, 'words:(fjord AND -"*')] == ["Oslo"]
    assert search(out, "the", "?") == search(out, "volcano") == []


def test_a_long_file_gives_the_passage_that_matches(tmp_path):
    (folder := tmp_path / "notes" / "2020").mkdir(parents=True)
    (folder / "Town_minutes.txt").write_text("Nothing happened. " * 500 + "\n\nThe weir failed.", "utf-16")
    index_corpus(tmp_path / "notes", tmp_path / "corpus")
    (found,) = search(tmp_path / "corpus", "weir")
    assert found.title == "Town minutes"
    assert found.text.endswith("The weir failed.")
    assert len(found.text) <= 1200


def test_a_failed_build_leaves_the_earlier_corpus_whole(tmp_path, documents):
    index_corpus(documents, out := tmp_path / "corpus")
    with pytest.raises(InputError, match="--overwrite"):
        index_corpus(documents, out)
    with pytest.raises(InputError, match=r"line 2.*no 'text'"):
        index_corpus(write_rows(tmp_path / "bad.jsonl", [{"text": "new"}, {"url": "x"}]), out, overwrite=True)
    assert len(search(out, "city")) == 2
    assert not list(tmp_path.glob(".corpus*"))


def test_a_folder_with_other_files_is_never_replaced(tmp_path, documents):
    index_corpus(documents, out := tmp_path / "corpus")
    (out / "thesis.txt").write_text("Mine.")
    with pytest.raises(InputError, match="other files"):
        index_corpus(documents, out, overwrite=True)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "dkfnd.json").write_text('{"kind": "corpus", "format": 99}')
    with pytest.raises(InputError, match="newer dkfnd"):
        Corpus(tmp_path)


def test_wikipedia_passages_are_searched(tmp_path):
    assert index_corpus(shared("wiki/passages.jsonl.gz"), tmp_path / "wiki") >= 85_931
    assert search(tmp_path / "wiki", "Barack Obama", "born", "Honolulu")[0].title == "Barack Obama"


@given(st.text("ab .\n", max_size=300), st.integers(3, 60))
def test_passages_are_substrings_that_lose_nothing(text, longest):
    passages = list(split_passages(text, longest))
    assert all(0 < len(passage) <= longest and passage in text for passage in passages)
    assert "".join("".join(passages).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("language", "asked", "text"),
    [
        ("es", "detenciones", "La detención del alcalde fue anunciada ayer por la policía."),
        ("zh", "大坝", "奥林湖的大坝昨晚没有倒塌。"),
        ("ja", "決壊", "オリン湖のダムは決壊していない。"),
        ("hi", "बांध", "ओरिन झील का बांध सुरक्षित है।"),
        ("ar", "السدود", "قالت السلطات إن سدود البحيرة سليمة."),
    ],
)
def test_words_are_found_in_their_own_language(tmp_path, language, asked, text):
    index_corpus(write_rows(tmp_path / "in.jsonl", [*DOCUMENTS, {"text": text}]), tmp_path / "out")
    found = Corpus(tmp_path / "out").search(Query((asked,), NewsItem(text="x"), language=language), 8)
    assert [passage.text for passage in found] == [text]
