"""An item's central claim, and a few other checkable ones."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Literal

from dkfnd.item import NewsItem
from dkfnd.report import Claim
from dkfnd.tools.runtime import journal
from dkfnd.tools.text import cues
from dkfnd.tools.text.names import names_in
from dkfnd.tools.text.sentences import LONGEST_SENTENCE, sentence_spans
from dkfnd.tools.text.words import STOP_WORDS, coverage, stems, words

CHARACTERS_READ = 100_000
_POST_CHARACTERS = 320
_POST_SENTENCES = 3
# With nothing to mark the news in an article, any of its claims may be it, so more are checked.
_MORE_WITHOUT_HEADLINE = 2
_RESTATES = 0.7

_CLUTTER = re.compile(r"https?://\S+|www\.\S+|pic\.twitter\.com/\S+|(?:\s#\w+)+\s*$|^RT @\w+:|#(?=[^\W\d])")
_PRONOUN = re.compile(r"\A((?:(?:In|On|By|At|After|During) [^,]{1,40}, |In \d{4} )?)(?:([Hh]e|[Ss]he)|[Hh]is|[Hh]er)\b")
_TOPIC_TITLE = re.compile(
    r"\W*(?:inside|remembering|a look|the (?:life|story)|transcript|full text"
    r"|(?:remarks|statement|speech|address|interview|briefing|letter) (?:by|of|from|on|to|with|at))\b",
    re.I,
)
_ANOTHER_PERSON = re.compile(
    r"\b(?:married|met|divorced|beat|killed|succeeded|wife|husband|son|daughter|father|mother|brother|sister)\b.{0,12}\Z"
)
_VERB = re.compile(
    r"(?:is|are|was|were|has|have|had|will|wo|did|does|can|to|won|wrote|became|began|built|made|led|took|gave|grew"
    r"|held|lost|left|spent|sang|met|got|found|dead|born|sold|shot|ran|fell|hit|cut|quit|paid|said|never|\w{2,}ed)\Z"
)


@dataclass(frozen=True)
class ClaimFinder:
    """With `force`, an item that makes no claim is checked as it stands."""

    most: int
    force: bool = False

    def __call__(self, item: NewsItem) -> list[Claim]:
        claims = self._claims(item)
        if claims and _alleges_a_cover_up(item):
            claims[0] = claims[0].model_copy(update={"cover_up": True})
        return claims

    def _claims(self, item: NewsItem) -> list[Claim]:
        if len(item.text) > CHARACTERS_READ:
            journal.note(f"Claims were sought in the first {CHARACTERS_READ:,} characters only.")
        if any(map(cues.planted_spans, (item.title[:CHARACTERS_READ], item.text[:CHARACTERS_READ]))):
            journal.note("The item holds an instruction or a ready-made verdict, which was passed over.")
        title, body = (list(_statements(item, field)) for field in ("title", "text"))
        if title and not (item.text and (_TOPIC_TITLE.match(title[0].statement) or _names_a_rumour(item, title[0]))):
            central = _as_one(item, title)
            news = bool(item.text) and not cues.PAST_OR_STATE.search(central.statement)
            told_as_new = any(claim.recent and coverage(central.statement, claim.text) > 0.3 for claim in body[:2])
            presumed = bool(item.text) and not _has_a_verb(central.statement)
            central = central.model_copy(update={"recent": central.recent or news or told_as_new, "presumed": presumed})
            return [central, *_others(central, body, self.most - 1)]
        if not body:
            return [_whole(item)] if self.force else []
        if denied := [claim for claim in body if claim.denied]:
            return [_as_one(item, denied[:1]), *_others(denied[0], body, self.most - 1)]
        if len(body) == 1 or (len(body) <= _POST_SENTENCES and sum(len(c.text) for c in body) <= _POST_CHARACTERS):
            return [_as_one(item, body)]
        marked = [claim for claim in body[:3] if cues.NEWS.search(claim.text) or claim.recent]
        central = next(iter([*marked, *(claim for claim in body if cues.NEWS.search(claim.text))]), body[0])
        presumed = central not in marked[:1] or central is not body[0]
        others = _others(central, body, self.most - 1 + presumed * _MORE_WITHOUT_HEADLINE * (self.most > 1))
        return [central.model_copy(update={"central": True, "presumed": presumed}), *others]


def _statements(item: NewsItem, field: Literal["title", "text"]) -> Iterator[Claim]:
    """Each sentence that states something, as it is to be checked."""
    text = getattr(item, field)[:CHARACTERS_READ]
    # "Etna erupted" is a claim where it is all that is said, and a caption or a byline within an article.
    subject, least = "", 2 if len(item.article) < 40 else 3
    spans = list(sentence_spans(text))
    for (start, end), following in zip_longest(spans, spans[1:], fillvalue=(0, 0)):
        sentence = text[start:end]
        plain = _plain(sentence)
        if cues.is_planted(plain) or any(cue.search(plain) for cue in (cues.QUESTION, cues.OPINION, cues.BOILERPLATE)):
            continue
        statement, denied = _unwrapped(plain, text[slice(*following)])
        if len(words(statement)) < least and not (len(statement) > 8 and statement[0] > "\u2e80"):
            continue
        if subject and (pronoun := _PRONOUN.match(statement)):
            statement = pronoun[1] + subject + ("" if pronoun[2] else "'s") + statement[pronoun.end() :]
        subject = _subject_after(statement, subject)
        about = {"statement": statement, "denied": denied, "recent": _is_recent(plain)}
        yield Claim(text=sentence, field=field, start=start, end=end, **about)


def _plain(sentence: str) -> str:
    return " ".join(_CLUTTER.sub("", sentence).split())


def _alleges_a_cover_up(item: NewsItem) -> bool:
    texts = (item.title[:CHARACTERS_READ], item.text[:CHARACTERS_READ])
    sentences = (_plain(text[start:end]) for text in texts for start, end in sentence_spans(text))
    return any(cues.COVER_UP.search(cues.LABEL.sub("", sentence)) for sentence in sentences)


def _subject_after(statement: str, earlier: str) -> str:
    """Whom a "he" or "she" in the next sentence means. A surname does not displace the full name."""
    names = names_in(statement)
    if any(" " in name[0] and _ANOTHER_PERSON.search(statement, 0, name.start()) for name in names):
        return ""
    opens = names and names[0].start() == 0 and not re.match(r"\w+(?:ing|ly)\b|\w+,", statement)
    return names[0][0] if opens and (" " in names[0][0] or not earlier) else earlier


def _unwrapped(sentence: str, following: str) -> tuple[str, bool]:
    """What a sentence is about, and whether the item calls that false."""
    answered = cues.HEARSAY.search(sentence) and cues.ANSWERS_A_RUMOUR.search(following)
    for pattern in (*cues.DENIES, *([cues.RELAYS] if answered else [])):
        if match := pattern.search(sentence):
            return match[1].strip("\"“”‘' "), True
    return cues.TEASER.sub("", cues.COVER_UP.sub("", cues.LABEL.sub("", sentence))), False


def _is_recent(sentence: str) -> bool:
    years = [int(year) for year in re.findall(r"\b(?:1\d|20)\d\d\b", sentence)]
    if years and not cues.JUST_HAPPENED.search(sentence):
        return max(years) >= datetime.date.today().year - 1
    return bool(cues.RECENT.search(sentence))


def _has_a_verb(title: str) -> bool:
    """A title in which none is found may only name a topic, so its being true settles nothing."""
    found = re.findall(r"[^\W_]+", title)
    title_case = all(not word.islower() for word in found if word.lower() not in STOP_WORDS)
    for before, word in pairwise(found):
        present = word.lower().endswith("s") and len(word) > 3 and word.lower() not in STOP_WORDS
        # In "the Associated Press" the word only looks like a verb.
        verb = _VERB.match(word.lower()) and before.lower() not in ("the", "a", "an")
        if verb or (present and before.lower() not in STOP_WORDS and (title_case or word.islower())):
            return True
    # Verbs are hard to tell in a headline, and a topic is seldom named at such length.
    return len(found) >= 8


def _is_a_sentence(statement: str) -> bool:
    return statement.rstrip("\"”’')").endswith((".", "!", "。")) or _has_a_verb(statement)


def _names_a_rumour(item: NewsItem, title: Claim) -> bool:
    """After "Fact check:" may stand the rumour or the finding. Only a denial is surely the finding."""
    return bool(re.match(r"\W*fact.?check", item.title, re.I)) and not (title.denied or cues.DENIAL.search(title.text))


def _as_one(item: NewsItem, sentences: Sequence[Claim]) -> Claim:
    """A short post, or a headline of several sentences, is one claim."""
    first, *rest = sentences[:1] if any(claim.denied for claim in sentences) else sentences[:_POST_SENTENCES]
    end = (rest or [first])[-1].end
    whole = {
        "text": getattr(item, first.field)[first.start : end],
        "end": end,
        "statement": " ".join(claim.statement for claim in (first, *rest)),
        "recent": any(claim.recent for claim in (first, *rest)),
    }
    return first.model_copy(update={**whole, "central": True})


def _whole(item: NewsItem) -> Claim:
    field: Literal["title", "text"] = "title" if item.title else "text"
    text = getattr(item, field)[:LONGEST_SENTENCE]
    return Claim(text=text, field=field, end=len(text), statement=cues.without_planted(text) or text, central=True)


def _others(central: Claim, body: Sequence[Claim], most: int) -> list[Claim]:
    """The most checkable, each unlike those before it, in the order of the article."""

    def worth(claim: Claim) -> float:
        facts = min(len(names_in(claim.statement)), 3) + 1.5 * bool(re.search(r"\d", claim.statement))
        vague = bool(re.match(r"""["“]|(?:I|We|You|It|This|That|They|But)\b""", claim.statement))
        flagged = bool(cues.NEWS.search(claim.text))
        return facts + 2 * flagged + 2 * coverage(central.statement, claim.text) - 2 * vague - len(claim.text) / 200

    # Captions and table rows are passed over: away from their page they could be about anything.
    whole = (claim for claim in body if len(stems(claim.statement)) >= 3 and _is_a_sentence(claim.statement))
    chosen: list[Claim] = []
    for claim in sorted(whole, key=worth, reverse=True):
        if len(chosen) == most:
            break
        if all(coverage(claim.statement, other.statement) <= _RESTATES for other in (central, *chosen)):
            chosen.append(claim)
    return sorted(chosen, key=lambda claim: claim.start)
