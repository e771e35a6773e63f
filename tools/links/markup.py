"""What a page's markup tells of its story, which the extraction of its main text alone would get wrong."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple

from dkfnd.tools.text.addresses import address_of
from dkfnd.tools.text.words import words

_ARTICLE_TYPES = re.compile(r"Article|Posting|Report|ClaimReview")
_PARAGRAPH = "p[string-length(normalize-space()) > 50]"
_SEPARATOR = re.compile(r" (?:[-|–—·•»]|::) ")
# The word is the same in most languages. A story about baking, or about the law, is told from a notice by its headline.
_COOKIES = re.compile(r"cookie|куки", re.IGNORECASE)
_OF_CONSENT = re.compile(r"consent|priva|partner|datenschutz|confidentialit", re.IGNORECASE)
_LONGEST_NOTICE = 3000


class Declared(NamedTuple):
    """From its JSON-LD and its Open Graph tags."""

    article: bool
    headline: str
    body: str
    date: str
    site: str
    not_free: bool


def declared_in(tree: Any) -> Declared:
    things = list(_things(tree))
    articles = [thing for thing in things if _ARTICLE_TYPES.search(str(thing.get("@type")))]
    # A front page may declare each story that it links to.
    own = (
        articles[0] if len({str(one.get("headline")) for one in articles if "headline" in one}) < 3 and articles else {}
    )

    def meta(name: str) -> str:
        return " ".join(tree.xpath("string(//meta[@property = $name or @name = $name]/@content)", name=name).split())

    def text_of(key: str) -> str:
        value = own.get(key)
        return unescape(re.sub(r"<[^<>]+>", "\n", value)).strip() if isinstance(value, str) else ""

    return Declared(
        article=bool(own) or meta("og:type").casefold() == "article",
        headline=meta("og:title") or text_of("headline") or " ".join(tree.xpath("string(//title)").split()),
        body=text_of("articleBody"),
        date=text_of("datePublished")[:10],
        site=meta("og:site_name"),
        not_free=any(str(thing.get("isAccessibleForFree")).casefold() == "false" for thing in things),
    )


def json_ld_in(tree: Any) -> Iterator[Any]:
    for script in tree.xpath('//script[contains(@type, "ld+json")]/text()'):
        try:
            yield json.loads(script, strict=False)
        except (ValueError, RecursionError):
            continue


def _things(tree: Any) -> Iterator[dict[str, Any]]:
    for found in json_ld_in(tree):
        listed = found.get("@graph", [found]) if isinstance(found, dict) else found
        yield from (thing for thing in listed if isinstance(thing, dict)) if isinstance(listed, list) else ()


def headline_of(tree: Any, declared: Declared, address: str) -> str:
    """Without the site's name, but with all else that follows a dash: that may be "not true, says railway"."""
    whole, parts = declared.headline, _SEPARATOR.split(declared.headline)
    headings = [" ".join(heading.text_content().split()) for heading in tree.xpath("//h1")]
    if shown := [one for one in headings if one in whole and len(one) >= max(map(len, parts))]:
        return max(shown, key=len)
    site = "".join(words(f"{declared.site} {address_of(address).host}"))

    def names_the_site(part: str) -> bool:
        return len(name := "".join(word for word in words(part) if word != "the")) > 1 and name in site

    if len(parts) > 1 and names_the_site(parts[0]) and len(parts[0]) < len(whole) / 2:
        whole = whole[len(parts[0]) :].split(maxsplit=1)[1]
    for part in reversed(parts[1:]):
        before, mark = whole.removesuffix(part).rstrip().rsplit(maxsplit=1) if part != whole else (whole, "")
        # Unless the headline too is in Title Case.
        a_name = (
            len(part.split()) < 5 and all(w[0].isupper() for w in part.split() if len(w) > 3) and part[:1].isupper()
        )
        a_name = a_name and not site and len(part.split()) > 1 and any(word.islower() for word in before.split()[1:])
        if not (names_the_site(part) or a_name or (mark == "|" and len(part) < len(before))):
            break
        whole = before
    return whole


def is_an_index(tree: Any) -> bool:
    """A front page or a section's is mostly teasers: a line or two, beside a link to the rest."""
    teased = own = teasers = 0
    for paragraph in tree.xpath(f"//{_PARAGRAPH}[not(ancestor::aside or ancestor::footer or ancestor::nav)]"):
        parent = paragraph.getparent()
        beside = [*paragraph.itersiblings(preceding=True)][:1] if len(parent) < 200 else []
        linked = any(one.xpath("self::a[@href] | self::*[not(self::p)]//a[@href]") for one in beside)
        boxed = len(parent) < 8 and parent.xpath("count(p) < 3 and (ancestor-or-self::a or *[not(self::p)]//self::a)")
        if linked or boxed:
            teased, teasers = teased + len(paragraph.text_content()), teasers + 1
        else:
            own += len(paragraph.text_content())
    has_a_story = tree.xpath(f"//article[.//h1[not(a)]][count(.//{_PARAGRAPH}) > 2]") and own > 400
    return teasers >= 4 and teased > 1.5 * own and not has_a_story


def drop_consent_notices(tree: Any, declared: Declared) -> bool:
    """Whether there was one. On a page that declares an article, what stands with the headline is never one."""
    if _COOKIES.search(declared.headline):
        return False
    notices = []
    for block in tree.xpath(f"//*[{_PARAGRAPH}][not(ancestor-or-self::article)]"):
        if len(text := block.text_content()) < _LONGEST_NOTICE and not (declared.article and block.xpath(".//h1")):
            paragraphs = [one.text_content() for one in block.xpath(_PARAGRAPH)]
            about_it = sum(bool(_COOKIES.search(one) or _OF_CONSENT.search(one)) for one in paragraphs)
            asks = block.xpath('.//button | .//input[@type = "submit"]') or _OF_CONSENT.search(text)
            notices += [block] * bool(_COOKIES.search(text) and asks and about_it >= len(paragraphs) / 2)
    for block in notices:
        block.clear(keep_tail=True)
    return bool(notices)


def gather_the_story(tree: Any) -> None:
    """Makes one block of a story that advertisements part, and an article of an aside that holds the headline."""
    # A picture's path often holds the day on which it was uploaded, which would be taken for the article's.
    for picture in tree.xpath('//img|//meta[contains(@property, "image") or contains(@name, "image")]'):
        picture.drop_tree()
    for aside in tree.xpath(f"//aside[.//h1][count(.//{_PARAGRAPH}) > 1]"):
        aside.tag = "article"
    alike: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for scope in tree.xpath("(//h1)[1]/ancestor::*[self::article or self::main][1]"):
        for block in scope.xpath(f".//*[@class][{_PARAGRAPH}][not(.//h2/a or .//h3/a or ancestor::aside)]"):
            alike[block.tag, block.get("class")].append(block)
    for first, *others in sorted(alike.values(), key=lambda blocks: -len(blocks[0].text_content()))[:1]:
        first.extend([part for block in others if first not in block.iterancestors() for part in block])
