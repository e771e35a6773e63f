"""The cross-encoders that the settings name, with the probes on them. None is loaded until it is asked."""

from dataclasses import dataclass
from typing import Self

from dkfnd.settings import Settings
from dkfnd.tools.claims.forms import FORMS, TIMES, FormReader
from dkfnd.tools.claims.kinds import KINDS, QUICK_KINDS, KindReader
from dkfnd.tools.claims.stance import STANCES, StanceReader
from dkfnd.tools.conversation.topics import TOPICS, TopicReader
from dkfnd.tools.factchecks.ratings import RATINGS, RatingReader
from dkfnd.tools.models.pairs import CrossEncoder
from dkfnd.tools.models.probes import Classifier, Probe
from dkfnd.tools.storage.cache import Cache
from dkfnd.tools.text.languages import ByLanguage


@dataclass(frozen=True)
class Readers:
    rerankers: ByLanguage[CrossEncoder]
    kinds: ByLanguage[KindReader]
    quick_kinds: ByLanguage[KindReader]
    stances: ByLanguage[StanceReader]
    forms: FormReader
    ratings: RatingReader
    topics: TopicReader

    @classmethod
    def of(cls, settings: Settings, cache: Cache, *, replay: bool) -> Self:
        def encoder(setting: str) -> CrossEncoder:
            name, option = getattr(settings, setting), f"DKFND_{setting.upper()}"
            return CrossEncoder(name, option, settings.device, settings.int8, cache if replay else None)

        def on(models: ByLanguage[CrossEncoder], probe: Probe) -> ByLanguage[Classifier]:
            english, other = (probe, models.english), (probe.multilingual, models.other)
            return ByLanguage(Classifier(*english, cache), Classifier(*other, cache))

        entailment = ByLanguage("entailment", "multilingual").map(encoder)
        rerankers = ByLanguage("reranker", "multilingual_reranker").map(encoder)
        return cls(
            rerankers,
            on(entailment, KINDS).map(KindReader),
            on(rerankers, QUICK_KINDS).map(KindReader),
            on(entailment, STANCES).map(StanceReader),
            FormReader(Classifier(FORMS, entailment.other, cache), Classifier(TIMES, entailment.other, cache)),
            RatingReader(Classifier(RATINGS, entailment.other, cache)),
            TopicReader(on(entailment, TOPICS)),
        )
