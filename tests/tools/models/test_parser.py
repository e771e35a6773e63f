"""The pipeline arrives on first use, where it is not installed."""

import hashlib
import io
import zipfile

import pytest
import spacy

from dkfnd import Settings
from dkfnd.tools.models.parser import USUAL_PIPELINE, Parser, downloaded_pipeline
from dkfnd.tools.runtime import journal
from support.server import Reply

pytestmark = pytest.mark.skipif(not spacy.util.is_package(USUAL_PIPELINE), reason="needs spaCy's pipeline, to serve it")


@pytest.fixture
def wheel(monkeypatch):
    folder, packed = spacy.util.get_package_path(USUAL_PIPELINE), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder.parent))
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    return packed.getvalue()


def test_it_is_downloaded_once_and_then_read_from_the_disk(server, wheel):
    server.replies = [Reply(wheel)]
    for address in ("first", "second"):
        settings = Settings.of(spacy_url=f"{server.url}/{address}", spacy_sha256=hashlib.sha256(wheel).hexdigest())
        assert Parser(settings).sentences(["The dam burst."], ["en"])[0][1].dep_ == "nsubj"
    assert len(server.requests) == 1


def test_a_file_with_another_digest_is_not_used_and_the_report_says_so(server, wheel):
    server.replies, settings = [Reply(wheel)], Settings.of(spacy_url=server.url)
    with journal.keeping() as step:
        assert not Parser(settings).sentences(["The dam burst."], ["en"])[0].has_annotation("DEP")
    assert "checked whole" in step.notes[0]
    assert downloaded_pipeline(settings.home) is None
