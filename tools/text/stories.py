"""When two posts are one story. A word may turn "won" into "lost", so every word that could counts."""

import re

from dkfnd.tools.text.words import words

_OF_THE_MEDIUM = re.compile(r"www\.\S+|\bRT @\w+:?|\bvia @\w+|(?:\s[#@]\w++){1,30}+\W*\Z")
_ARTICLES = frozenset({"a", "an", "the"})


def story_key(text: str) -> str:
    """Equal for copies that differ only in links, closing tags, articles, marks or letter case. Empty if no words."""
    bare = _OF_THE_MEDIUM.sub(" ", re.sub(r"https?://\S+", "", text[:20_000]).rstrip())
    return " ".join(word for word in words(bare) if word not in _ARTICLES)
