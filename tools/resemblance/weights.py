"""The words and sentences of an item that moved its margin most."""

import heapq
import re
from typing import NamedTuple

import numpy as np

from dkfnd.tools.resemblance.features import Read, bucket_of
from dkfnd.tools.resemblance.probe import Probe
from dkfnd.tools.text.languages import ENGLISH, stop_words_of
from dkfnd.tools.text.words import STOP_WORDS

_WORDS, _SENTENCES = 5, 2


class Weighed(NamedTuple):
    words: tuple[str, ...]
    sentences: tuple[str, ...]


def weighed_most(probe: Probe, read: Read, language: str, *, fake: bool) -> Weighed:
    """A word's share is exact. A sentence's is that of its words, and of its tokens in the first view of style."""
    of_style, of_phrases = probe.scorer.directions
    sign, counts = 1 if fake else -1, probe.kernel.phrases.unit(read.features.phrases)
    by_bucket = dict(
        zip(counts.indices.tolist(), (sign * counts.data * of_phrases[counts.indices]).tolist(), strict=True)
    )
    words = {word: by_bucket.get(bucket_of(word), 0.0) for word in set(re.findall(r"\w+", read.text))}

    width, (_, vectors, spans) = read.style.sentences.shape[1], read.style
    leanings = np.einsum("ij,j->i", vectors - probe.kernel.style.scaling.mean[:width], of_style[:width])
    sentences = {}
    for (start, end, tokens), leaning in zip(spans.tolist(), sign * leanings, strict=True):
        sentence = read.text[start:end]
        own = sum(words.get(word, 0.0) for word in set(re.findall(r"\w+", sentence)))
        sentences[sentence] = own + leaning * tokens / spans[:, 2].sum()
    common = STOP_WORDS if language == ENGLISH else stop_words_of(language)
    every = {word: share for word, share in words.items() if word[1:].isalpha()}
    telling = {word: share for word, share in every.items() if word.casefold() not in common}
    # A small bank may share no other words with the item than the common ones.
    heaviest = _heaviest(telling, _WORDS) or _heaviest(every, _WORDS)
    return Weighed(heaviest, _heaviest(sentences, min(_SENTENCES, len(sentences) - 1)))


def _heaviest(shares: dict[str, float], most: int) -> tuple[str, ...]:
    return tuple(text for share, text in heapq.nlargest(most, ((s, text) for text, s in shares.items())) if share > 0)
