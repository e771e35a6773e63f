"""The default preset's inside. It is imported only where there are examples, as its libraries take half a second."""

from functools import cache, partial

from dkfnd.graph.parts import Parts
from dkfnd.nodes.steps import InsideSteps
from dkfnd.tools.examples.given import Examples
from dkfnd.tools.models.encoder import Encoder
from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import FeatureReader
from dkfnd.tools.resemblance.inside import Resemblance, reader_for
from dkfnd.tools.text.languages import ByLanguage

MULTILINGUAL_ENCODER = "FacebookAI/xlm-roberta-base"


class Resemblances:
    """What the classifiers of all banks share: the readers, with what they remember, and the background."""

    def __init__(self, parts: Parts) -> None:
        self._parts, settings = parts, parts.settings
        abroad = Encoder(settings.encoder or MULTILINGUAL_ENCODER, settings.device, integers=settings.int8)
        self.readers = ByLanguage(
            FeatureReader(parts.encoder, parts.sentences.english, parts.cache, multilingual=False, replay=parts.replay),
            FeatureReader(abroad, parts.sentences.other, parts.cache, multilingual=True, replay=parts.replay),
        )
        self._background = cache(partial(Background, without_topics=settings.background_without))

    def to(self, examples: Examples) -> Resemblance:
        settings = self._parts.settings
        return Resemblance(
            examples,
            self.readers,
            self._background,
            neighbours=settings.neighbours,
            kept=settings.kept_examples,
            fake_rate=None if settings.fake_rate == "auto" else settings.fake_rate,
            batch=self._parts.batch,
            force=settings.force,
        )


def inside_steps(parts: Parts, examples: Examples) -> tuple[InsideSteps, dict[str, str]]:
    """With its models, by role."""
    shared = parts.shared(Resemblances)
    resemblance, reader = shared.to(examples), reader_for(examples(), shared.readers)
    steps = InsideSteps(resemblance.find, resemblance.judge, resemblance.determine, examples)
    return steps, {"encoder": reader.encoder.name, "embeddings": reader.sentences.name}
