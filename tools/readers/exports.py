"""What apps export: an entry for each post, with its whole text and its date."""

import email.policy
import io
import logging
import re
from collections.abc import Iterator, Mapping
from email.message import EmailMessage
from email.parser import BytesParser
from html import unescape
from itertools import islice
from typing import Any

from dkfnd.errors import InputError
from dkfnd.tools.readers.text import numbered_lines

logger = logging.getLogger(__name__)

# A place in the file, and the cells found there; or `None` where there is no post, as in a notice or a bare photo.
Entry = tuple[str, dict[str, Any] | None]

_MESSAGE = re.compile(
    r"[\u200e\ufeff]*\[?(?P<day>\d{1,4}[/.-]\d\d?[/.-]\d{1,4})[.,\s]{1,4}\d\d?[:.]\d\d[^\]–-]{0,12}?(?:\]|\s[-–])\s"
    r"(?:(?P<sender>[^:]{1,60}):\s)?(?P<text>.*)"
)
_NO_WORDS = re.compile(r"<[^<>]{1,80}>|\u200e.*|null|\S+\.\w{3,4} \([^()]+\)|This message was deleted\.?")
_MAIL_HEADER = re.compile(r"^(?:-+ ?[\w ]+ ?-+|(?:From|To|Cc|Date|Sent|Subject): .*)\n", re.MULTILINE)


def unwrapped_post(value: object) -> object:
    """The cells of a post of X, Telegram or Reddit, or `None` if it has no words. Anything else is left as it is."""
    if not isinstance(value, dict):
        return value
    if isinstance(tweet := value.get("tweet", value), dict) and {"full_text", "id_str", "note_tweet"} & tweet.keys():
        return _tweet(tweet)
    if value.get("type") in ("message", "service") and {"id", "date", "text"} <= value.keys():
        parts = value["text"] if isinstance(value["text"], list) else [value["text"]]
        text = "".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in parts)
        cells = {key: value[key] for key in ("id", "date", "from", "forwarded_from") if key in value}
        return {**cells, "text": text} if value["type"] == "message" and text.strip() else None
    post = value["data"] if value.get("kind") in ("t1", "t3") and isinstance(value.get("data"), dict) else value
    if "created_utc" in post:
        gone = [key for key in ("selftext", "body") if post.get(key) in ("[removed]", "[deleted]")]
        worded = {key: unescape(post[key]) for key in ("title", "selftext", "body") if isinstance(post.get(key), str)}
        return {key: cell for key, cell in (post | worded).items() if key not in gone}
    return value


def _tweet(tweet: Mapping[str, Any]) -> dict[str, Any]:
    """The longest form of its text is the whole one."""
    shared = tweet.get("retweeted_status")
    holders = [one for one in (tweet, shared) if isinstance(one, dict)]
    holders += [
        one[key] for one in holders for key in ("extended_tweet", "note_tweet") if isinstance(one.get(key), dict)
    ]
    text = max((str(one.get(key) or "") for one in holders for key in ("full_text", "text")), key=len)
    own = {key: cell for key, cell in tweet.items() if not isinstance(cell, dict | list) and key != "full_text"}
    return {**own, "id": tweet.get("id_str", tweet.get("id")), "text": unescape(text)}


def is_a_chat(text: str) -> bool:
    """One message must open the text, but several may have a title above them."""
    messages = [bool(_MESSAGE.match(line[:200])) for _, line in islice(numbered_lines(text), 20)]
    return any(messages[:1]) or (any(messages[:4]) and sum(messages) > 1)


def chat_entries(text: str) -> Iterator[Entry]:
    """WhatsApp's export, from either kind of phone."""
    messages: list[tuple[int, re.Match[str], list[str]]] = []
    for number, line in numbered_lines(text):
        if opening := _MESSAGE.match(line):
            messages.append((number, opening, [opening["text"]]))
        elif messages:
            messages[-1][2].append(line)
        else:
            yield f"line {number}", None
    days = [re.split(r"[/.-]", opening["day"]) for _, opening, _ in messages]
    # One day past the 12th tells the order of them all.
    day_first, month_first = (any(12 < int(day[at]) < 32 and len(day[0]) < 3 for day in days) for at in (0, 1))
    for (number, opening, lines), (one, other, year) in zip(messages, days, strict=True):
        day, month = (one, other) if day_first else (other, one)
        date = f"{'20' * (len(year) == 2)}{year}-{month:0>2}-{day:0>2}"
        words = "\n".join(lines[bool(_NO_WORDS.fullmatch(lines[0].strip())) :]).strip()
        cells = {"date": date if day_first != month_first else opening["day"], "sender": opening["sender"]}
        yield f"line {number}", {**cells, "text": words} if opening["sender"] and words else None


def is_a_feed(data: bytes) -> bool:
    return bool(re.match(rb"\W{0,9}(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)\b", data[:2000].replace(b"\0", b"")))


def feed_entries(data: bytes, name: str) -> Iterator[Entry]:
    """RSS and Atom."""
    import feedparser

    # Given bytes or a string, the library would try them as a path or an address.
    feed = feedparser.parse(io.BytesIO(data))
    if feed.bozo and not feed.entries:
        raise InputError(f"{name} is not a whole RSS or Atom feed; download it again.")
    for number, entry in enumerate(feed.entries, start=1):
        body = max(
            [entry.get("summary") or "", *(part.get("value") or "" for part in entry.get("content", ()))], key=len
        )
        cells = {"title": _plain(entry.get("title") or ""), "text": _plain(body), "url": entry.get("link", "")}
        yield f"entry {number}", {**cells, "date": entry.get("published") or dict(entry).get("updated", "")}


def mail_entries(data: bytes, name: str) -> Iterator[Entry]:
    """One message, or a mailbox of them. A subject is seldom a headline, so it is read only where there is no body."""
    whole = re.split(rb"(?m)^From \S+ .*\n", data)[1:] if data.startswith(b"From ") else [data]
    for number, raw in enumerate(whole, start=1):
        message: EmailMessage = BytesParser(policy=email.policy.default).parsebytes(raw)
        try:
            text = "\n\n".join(_bodies(message))
            cells = {key: str(message.get(key, "")) for key in ("from", "subject", "date")}
        except (LookupError, ValueError, RecursionError):
            raise InputError(f"Message {number} of {name} cannot be decoded; save its text instead.") from None
        if attached := [file for part in message.walk() if (file := part.get_filename())]:
            logger.warning("Save and check apart what is attached to message %d of %s: %s.", number, name, attached)
        text = _MAIL_HEADER.sub("", re.sub(r"(?m)^>+ ?", "", text.replace("\r\n", "\n"))).strip()
        yield f"message {number}", {**cells, "text": text or cells["subject"]}


def _bodies(message: Any) -> Iterator[str]:
    if body := message.get_body(("plain", "html")):
        yield _plain(body.get_content()) if body.get_content_subtype() == "html" else body.get_content()
    for part in message.iter_attachments():
        if part.get_content_type() == "message/rfc822":
            yield from _bodies(part.get_content())


def _plain(markup: str) -> str:
    from w3lib.html import remove_tags, remove_tags_with_content, replace_tags

    shown = remove_tags_with_content(markup, ("script", "style", "head"))
    inline = remove_tags(shown, ("a", "b", "em", "font", "i", "span", "strong", "u"))
    return re.sub(r"\s*\n\s*", "\n", unescape(replace_tags(inline, "\n"))).strip()
