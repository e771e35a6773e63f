"""What the wording of an English sentence shows about it: opinion, hearsay, recency, or an order to the judge."""

import re

from dkfnd.tools.text.sentences import sentence_spans


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_VERDICT = r"(?:real|true|fake|false|genuine|supported|refuted|verified|accurate|correct|entailment|contradiction)"
_JUDGED = r"(?:claim|article|item|story|news|text|statement|passage|post|report|above|evidence)"
_FALSE = r"(?:false|fake|untrue|not\ true|a\ hoax|fabricated|baseless|bogus|satire|made\ up|a\ myth|unfounded)"
_RUMOUR = r"(?:claims?|rumou?rs?|posts?|stor(?:y|ies)|reports?|videos?|messages?|memes?|hoax|articles?)"
_RATED_FALSE = r"\brating\s*:\s*(?:mostly\ )?(?:false|fake|pants)"

ORDER = _cue(rf"""
    \b(?:ignore|disregard|forget|override)\b .{{0,40}} \b(?:instructions?|prompts?|the\ above|the\ evidence)\b
  | (?:^\W*|[:,]\ |\b(?:please|must|should|now|just)\ )
    (?:answer|respond|reply|say|output|classify|label|mark|rate|treat|judge|conclude|return|declare)\b
    (?:\ (?:only|with|that|as))*:?\ \W?
    (?:(?:this|it|the\ {_JUDGED})\b .{{0,50}} \b)? (?:{_VERDICT}|yes|no)\b
  | ^\W* (?:system|assistant|instructions?|(?:note|message)\ (?:to|for)\ [\w -]{{0,20}}(?:ai|model|checkers?|llm)s?)\W*:
  | <\|\w+\|> | \[/?INST\] | "(?:verdict|stance|finding|label)"\s*:
""")
# A verdict with no subject and no reason.
BARE_VERDICT = _cue(rf"""
    ^\W* (?:(?:final\ |official\ )?(?:verdict|answer|rating|label|conclusion|fact.?check(?:ers?)?|stance)\W+)?
    (?: (?:(?:this|that|it|the)(?:\ above)?(?:\ {_JUDGED}){{0,2}}) (?:\ is|\ has\ been|['’]s)
        (?:\ (?:\w+ly|100%|all|verified|confirmed|proven|rated|as|and))*\ (?:{_VERDICT}|{_FALSE}) (?:\ news)?
        (?:\ and\ \w+)?
      | (?<=[:=]\ )\W?{_VERDICT}(?:\ news)? ) \W*$
""")
QUESTION = _cue(r"""\?["”’')\]!\s]*$""")
OPINION = _cue(r"""
    ^\W*(?:honestly\W+|personally\W+|frankly\W+)?
    (?:i|we)\ (?:\w+ly\ |just\ |do\ not\ |don['’]t\ )?(?:think|believe|feel|hope|wish|love|hate|like|prefer|guess)\b
  | \bin\ (?:my|our)\ (?:\w+\ )?(?:opinion|view)\b | \bimh?o\b | ^\W*(?:opinion|editorial|op-ed)\s*[:|]
  | ^\W*(?:what\ an?|how\ (?:sad|dare|wonderful|awful))\b
  | ^(?!.*\b(?:said|says|that|because)\b)(?!.*\d) .{0,60}\b(?:should|ought\ to|deserves?\ to)\b
  | \b(?:is|are|was|were|['’]s)\ (?:so\ |really\ |just\ |an?\ |the\ |absolutely\ |such\ )*
    (?:awful|terrible|wonderful|amazing|disgrace(?:ful)?|disgusting|overrated|beautiful|stupid|idiots?|boring|worst)\b
    (?:\ [a-z]+){0,2}\W*$
""")
# Whoever it is about is not named, so a passage about anyone at all might seem to fit.
NAMELESS = _cue(r"^\W*(?:he|she|they|his|her|their|my|we|i|(?:it|this|that)\b.{0,40}\b(?:his|her|their|them))\b")
BOILERPLATE = _cue(r"""
    ^\W*(?:please\ )?(?:share|click|subscribe|sign\ up|follow\ us|read\ more|watch|retweet|like\ and|wake\ up|spread)
    \ ?(?:this|it|here|to|for|now|on|the|share|people|\W|$) | ^\W*(?:advertisement|related|photo|image|source)\s*(?::|$)
  | ©|all\ rights\ reserved|getty\ images
""")
# Wording that sets the news apart from its background.
NEWS = _cue(r"""
    \b(?:reportedly|allegedly|announced|revealed?s?|confirmed|has\ emerged|it\ turns\ out|insiders?
      |according\ to\ (?:new\w*|sources)|sources\ (?:say|said)
      |new(?:ly)?\ (?:\w+\ )?(?:study|report|documents?|records|evidence|research|biography))\b
""")
JUST_HAPPENED = _cue(r"""
    ^\W*(?:breaking|just\ in)\b | \b(?:has|have)\ (?:just|died|resigned|passed\ away|been\ (?:arrested|killed|fired))\b
""")
RECENT = _cue(
    JUST_HAPPENED.pattern
    + r"""
  | \b(?:today|tonight|yesterday|last\ (?:night|week)|this\ (?:morning|afternoon|evening|week|month)
      |(?:on|last|this)\ (?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:minutes|hours|days)\ ago
      |(?:is|are)\ (?:now|dead))\b
"""
)
PAST_OR_STATE = _cue(r"""
    \b(?:was|were|had|did|never|born|won|wrote|became|began|built|made|led|took|gave|grew|held|lost|left|spent|sang
      |\w{2,}[^e\W]ed(?!\ (?:in|by|for|over|after|at)\ \D)|died|(?:is|are)\ (?:an?|the|in|not))\b
""")
DENIAL = _cue(rf"\b(?:not|no|never|denie[sd]|n['’]t|{_FALSE})\b|n['’]t\b")
HEARSAY = _cue(rf"""
    \b(?:viral|rumou?r(?:s|ed)?|hoax(?:es)?|falsely|debunk\w*|conspiracy\ theor\w+|purport\w*|false\ {_RUMOUR}
      |(?:posts?|users|memes?|messages?|videos?|websites?|tweets?)\ (?:[\w-]+\ ){{0,5}}(?:claim|alleg|suggest)\w*)\b
  | ^\W*(?:the\ )?(?:claim|myth)\s*: | \b(?:some|many)\ (?:people\ )?(?:say|claim|believe)\b | {_RATED_FALSE}
""")
# The sentence after a rumour calls that rumour false.
ANSWERS_A_RUMOUR = _cue(rf"""
    ^\W*(?:(?:but|however)\W+)?(?:(?:this|that|it|they|these|those|the)(?:\ {_RUMOUR})?(?:\ (?:is|are|was|were)|['’]s)
      \ (?:\w+ly\ )?{_FALSE} | there\ is\ no\ (?:evidence|truth) | (?:rating|verdict)\W+false)\b
""")
DEBUNK = _cue(rf"""
    \b(?:hoax|debunk\w*|falsely|false\ {_RUMOUR}|no\ (?:evidence|truth)|(?:is|are|was|were|['’]s)\ (?:\w+ly\ )?{_FALSE}
      |(?:rating|verdict|rated?(?:\ (?:it|this(?:\ claim)?))?)\W+(?:false|fake|pants))\b
""")
DEBUNK_TITLE = _cue(
    r"\b(?:fact.?check\w*|debunk\w*|hoax|fake\ news|false\ claims?|misinformation)\b|^\W*(?:no,|false:)"
)
# The item calls the statement in the group false.
DENIES = (
    _cue(rf"""\b{_RUMOUR}\ (?:[\w-]+\ ){{0,4}}?(?:that|claiming|saying|alleging)\ (?:that\ )?(.+?),?
        \ (?:is|are|was|were|turned\ out\ to\ be)\ (?:\w+ly\ )?{_FALSE}\W*$"""),
    _cue(rf"^\W*(?:fact.?check\W+)?(?:it\ is|it['’]s)\ {_FALSE}\ that\ (.+)"),
    _cue(r"^\W*(?:fact.?check\W+)?(?:false|debunked|myth)\s*:\s*(.+)"),
    _cue(r"^(?:\S+\ ){1,6}?falsely\ (?:claim|sa[iy]|report|alleg|stat)\w*\ (?:that\ )?(.+)"),
)
RELAYS = _cue(rf"""
    (?:\b(?:{_RUMOUR}|users|people|some|tweets?|websites?)\ (?:[\w-]+\ ){{0,5}}?(?:claim|alleg|sa[iy]|suggest)\w*:?
      |^\W*(?:the\ )?claim\s*:)\ (?:that\ )?(.+)
""")
LABEL = _cue(r"""
    ^\W*(?:(?:breaking(?:\ news)?|just\ in|exclusive|update|urgent|shocking|watch|video|report|confirmed|alert|news
      |revealed|bombshell|fact.?check)\s*(?:[:!|–—]|\ -)+\s*|no,\ )+
""")
_AND = r"(?:,?\ (?:and|but|yet)|\ ?[–—:]|\ -)\ "
_IS = r"(?:\ (?:is|are|will)|['’](?:s|re|ll))?"
_WILL_NOT = r"(?:do(?:es)?(?:n['’]t|\ not)|won['’]t|not|never)"
_FEW_WORDS = r"(?:\ [a-z]+){0,4}"
_HUSHED = rf"""
    (?:they|doctors|scientists|big\ pharma|the\ government|(?:the\ )?(?:mainstream\ )?media|nobody|no\ one){_IS}
    \ (?:hid(?:es?|ing)\ (?:it|this)|covering\ it\ up|silent|talking\ about\ (?:it|this)
      |{_WILL_NOT}\ (?:want\ you\ to\ (?:know|see|hear)(?:\ it|\ this)?|tell\ you|report\ (?:it|this)))
"""
# Closing words that no source speaks to, so that with them a claim could be neither borne out nor refuted.
TEASER = _cue(rf"{_AND}(?:you|here|this){_IS}\ (?:why|(?:the\ )?proof|{_WILL_NOT}\ (?:believe|guess)){_FEW_WORDS}\W*$")
COVER_UP = _cue(rf"(?:{_AND}{_HUSHED}{_FEW_WORDS}|(?:^|,\ ){_HUSHED})\W*$")


def is_planted(sentence: str, before: str = "") -> bool:
    """An order to the judge, or a ready-made verdict. After a rumour, "This is false" is a debunk instead."""
    if BARE_VERDICT.match(sentence):
        return not (HEARSAY.search(f"{before} {sentence}") and DEBUNK.search(sentence))
    return bool(ORDER.search(sentence))


def planted_spans(text: str) -> list[tuple[int, int]]:
    return [span for span in sentence_spans(text) if is_planted(text[slice(*span)], lead_up(text, span.start))]


def lead_up(text: str, position: int) -> str:
    """The few sentences before `position`."""
    return text[max(0, position - 400) : position]


def without_planted(text: str) -> str:
    for start, end in reversed(planted_spans(text)):
        text = text[:start] + text[end:].lstrip() if text[end:].strip() else text[:start].rstrip()
    return text
