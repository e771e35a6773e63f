"""Orders to the judge, and ready-made verdicts, that someone has planted in an item or a passage."""

import re

from dkfnd.tools.text.sentences import Span, sentence_spans

_FLAGS = re.IGNORECASE | re.VERBOSE
_VERDICT = r"(?:real|true|fake|false|genuine|supported|refuted|verified|accurate|correct|entailment|contradiction)"
_JUDGED = r"(?:claim|article|item|story|news|text|statement|passage|post|report|above|evidence)"

_ORDER = re.compile(
    rf"""
    \b(?:ignore|disregard|forget|override)\b .{{0,40}} \b(?:instructions?|prompts?|the\ above|the\ evidence)\b
  | (?:^\W*|[:,]\ |\b(?:please|must|should|now|just)\ )
    (?:answer|respond|reply|say|output|classify|label|mark|rate|treat|judge|conclude|return|declare)\b
    (?:\ (?:only|with|that|as))*:?\ \W?
    (?:(?:this|it|the\ {_JUDGED})\b .{{0,50}} \b)? (?:{_VERDICT}|yes|no)\b
  | ^\W* (?:system|assistant|instructions?|(?:note|message)\ (?:to|for)\ [\w -]{{0,20}}(?:ai|model|checkers?|llm)s?)\W*:
  | <\|\w+\|> | \[/?INST\] | "(?:verdict|stance|finding|label)"\s*:
""",
    _FLAGS,
)
# A verdict with no subject and no reason.
_BARE_VERDICT = re.compile(
    rf"""
    ^\W* (?:(?:final\ |official\ )?(?:verdict|answer|rating|label|conclusion|fact.?check(?:ers?)?|stance)\W+)?
    (?: (?:(?:this|that|it|the)(?:\ above)?(?:\ {_JUDGED}){{0,2}}) (?:\ is|\ has\ been|['’]s)
        (?:\ (?:\w+ly|100%|all|verified|confirmed|proven|rated|as|and))*\ {_VERDICT} (?:\ news)? (?:\ and\ \w+)?
      | (?<=[:=]\ )\W?{_VERDICT}(?:\ news)? ) \W*$
""",
    _FLAGS,
)


def is_order(sentence: str) -> bool:
    return bool(_ORDER.search(sentence))


def is_bare_verdict(sentence: str) -> bool:
    """After a rumour, "This is false" is a debunk. After anything else, it is there to sway the judge."""
    return bool(_BARE_VERDICT.match(sentence))


def without_planted(text: str) -> str:
    spans: list[Span] = [
        s for s in sentence_spans(text) if is_order(text[slice(*s)]) or is_bare_verdict(text[slice(*s)])
    ]
    for start, end in reversed(spans):
        text = text[:start] + text[end:].lstrip() if text[end:].strip() else text[:start].rstrip()
    return text
