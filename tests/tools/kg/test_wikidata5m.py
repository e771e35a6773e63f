import hashlib
import io
import tarfile

import pytest

from dkfnd.errors import DownloadError
from dkfnd.tools.kg.store import KnowledgeGraph
from dkfnd.tools.storage.download import download
from support.checkpoints import save_checkpoint
from support.server import Reply

RELATIONS = ["P31", "P1412", "P57", "P27", "P54", "P131"]


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def dataset(relations):
    train = "".join(f"Q7\t{relation}\tQ90\n" for relation in relations)
    return archive({"wikidata5m/test.txt": "Q5\tP31\tQ7\n", "wikidata5m/train.txt": train, "../../escape.txt": "x"})


def part_of(content, request, version="v1", cut_after=None):
    wanted = request.headers.get("range")
    if not wanted or request.headers.get("if-range") != version:
        return Reply(content, headers={"etag": version}, cut_after=cut_after)
    start = int(wanted.removeprefix("bytes=").rstrip("-"))
    extent = f"bytes {start}-{len(content) - 1}/{len(content)}"
    return Reply(content[start:], 206, {"etag": version, "content-range": extent}, cut_after)


@pytest.fixture
def published(server, tmp_path, monkeypatch):
    entity_names = "Q5\tParis\tParis, Texas\nQ90\tville de paris\tparis\nQ7\tAda\n"
    files = {
        "/model": save_checkpoint(tmp_path / "m.pt", 3, 6, legacy=True).read_bytes(),
        "/dataset": dataset(RELATIONS),
        "/aliases": archive({"wikidata5m_entity.txt": entity_names, "wikidata5m_relation.txt": "P27\tcitizen of\n"}),
    }
    for path in files:
        monkeypatch.setenv(f"DKFND_WIKIDATA5M_{path[1:].upper()}_URL", server.url + path)
    monkeypatch.setenv("DKFND_WIKIDATA5M_ALIASES_SHA256", hashlib.sha256(files["/aliases"]).hexdigest())
    server.replies = [lambda request: part_of(files[request.path], request)]
    return files


def test_an_interrupted_fetch_resumes_and_gives_a_working_graph(dkfnd, server, published, tmp_path):
    serve, out = server.replies[0], tmp_path / "graphs" / "kg"
    server.replies = [
        serve,
        serve,
        lambda request: part_of(published["/model"], request, cut_after=200),
        Reply(status=503),
    ]
    stopped = dkfnd("kg", "fetch", "wikidata5m", "--out", out)
    assert stopped.code == 1
    assert "same command to resume" in stopped.err

    server.replies, server.requests = [serve], []
    assert dkfnd("kg", "fetch", "wikidata5m", "--out", out).code == 0
    assert [(request.path, request.headers["range"]) for request in server.requests] == [("/model", "bytes=200-")]
    graph = KnowledgeGraph(out)
    assert graph.score_ids("Q5", "P27", "Q7") == 2
    assert graph.entity_named("Paris").id == "Q90"
    assert list(out.parent.iterdir()) == [out]
    assert not list(tmp_path.rglob("escape.txt"))


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("/dataset", dataset(RELATIONS[::-1]), "not the one"),
        ("/dataset", b"<html>", "archive"),
        ("/aliases", b"x", "SHA-256"),
    ],
    ids=["release", "page", "digest"],
)
def test_wrong_files_are_refused_before_the_model_is_downloaded(
    dkfnd, server, published, tmp_path, path, content, cause
):
    published[path] = content
    result = dkfnd("kg", "fetch", "wikidata5m", "--out", tmp_path / "kg")
    assert result.code == 1
    assert cause in result.err
    assert "/model" not in [request.path for request in server.requests]


def test_a_file_that_changed_meanwhile_is_not_spliced(server, tmp_path):
    server.replies = [
        lambda r: part_of(b"old old old", r, cut_after=4),
        lambda r: part_of(b"NEW NEW NEW", r, "v2"),
    ]
    assert download(server.url, tmp_path / "file").read_bytes() == b"NEW NEW NEW"


def test_a_download_that_keeps_gaining_outlasts_the_retries(server, tmp_path):
    server.replies = [lambda request: part_of(b"0123456789", request, cut_after=2)]
    assert download(server.url, tmp_path / "file").read_bytes() == b"0123456789"
    assert len(server.requests) == 5


def test_a_missing_file_is_not_asked_for_again(server, tmp_path):
    server.replies = [Reply(status=404)]
    with pytest.raises(DownloadError, match="HTTP 404"):
        download(server.url, tmp_path / "file")
    assert len(server.requests) == 1
