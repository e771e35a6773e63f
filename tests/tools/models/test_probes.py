import pytest

from dkfnd import Settings
from dkfnd.tools.claims.kinds import QUICK_KINDS, KindReader
from dkfnd.tools.models.hub import on_disk
from dkfnd.tools.models.pairs import CrossEncoder
from dkfnd.tools.models.probes import Classifier, Labelled
from dkfnd.tools.storage.cache import Cache

pytestmark = pytest.mark.models
RERANKER = CrossEncoder(Settings.model_fields["reranker"].default, "", integers=True)


def test_an_example_with_several_labels_takes_the_one_that_the_others_teach(tmp_path):
    clear = [Labelled((f"The {thing} opened in 1932.",), ["fact"]) for thing in ("dam", "bridge", "school")]
    clear += [Labelled((f"Share this with your {who}!",), ["chatter"]) for who in ("mum", "friends", "family")]
    either = Labelled(("The tunnel opened in 1950.",), ["fact", "chatter"], 30)
    fit = QUICK_KINDS.fit(RERANKER, [*clear, either])
    fact, plea = KindReader(Classifier(QUICK_KINDS, RERANKER, Cache(tmp_path), fit))([*either.texts, "Share this now!"])
    assert (fact.fact > fact.chatter, plea.chatter > plea.fact) == (True, True)


def test_a_model_other_than_the_default_gets_a_probe_from_the_bundled_examples(tmp_path):
    RERANKER([("This loads it.",)])
    elsewhere = CrossEncoder(str(on_disk(RERANKER.name)), "", integers=True)
    read = KindReader(Classifier(QUICK_KINDS, elsewhere, Cache(tmp_path)))
    fact, plea = read(["The harbour tunnel cost 40 million crowns.", "Please forward this to everyone you know"])
    assert (fact.checkable > 0.5, plea.checkable > 0.5) == (True, False)
