"""A message such as "Is this true? LINK" is about its link. "Bleach cures flu LINK" is a claim of its own."""

from dataclasses import dataclass

from dkfnd.item import LINK, NewsItem, has_words
from dkfnd.tools.claims.kinds import KindReader
from dkfnd.tools.text.languages import READABLE, ByLanguage, language_of
from dkfnd.tools.text.sentences import sentence_spans

_LONGEST_NOTE = 160
_ASSERTS = 0.35


@dataclass(frozen=True)
class Pointers:
    kinds: ByLanguage[KindReader]

    def __call__(self, item: NewsItem) -> NewsItem:
        """As its link alone, if its own words assert nothing."""
        if item.title or item.from_picture or len(item.text) > 4000 or len(links := [*LINK.finditer(item.text)]) != 1:
            return item
        note = item.text.replace(links[0][0], "\n\n").strip()
        if len(note) > _LONGEST_NOTE or (language := language_of(note)) not in READABLE:
            return item
        kinds = self.kinds(language)([note[slice(*span)] for span in sentence_spans(note)] if has_words(note) else [])
        if any(kind.fact + kind.accusation > _ASSERTS for kind in kinds):
            return item
        link = links[0][0].rstrip('.,;:!?>"”' + ")" * ("(" not in links[0][0]))
        return item.model_copy(update={"text": "", "url": link})
