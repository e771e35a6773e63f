"""A prompt file with its values, and how the two are fitted into a model's context."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from jinja2 import Environment, PackageLoader, StrictUndefined

from dkfnd.errors import ReplyError

_SHRINK = 0.8
_SMALLEST_SHARE = 0.03


class Ruler(Protocol):
    """Measures text in one model's tokens."""

    def count(self, text: str) -> int: ...

    def cut(self, text: str, tokens: int) -> str:
        """The opening of `text` that is at most `tokens` long."""


def _as_plain_text(value: object) -> str:
    # Without "<", a text can neither close the tags that fence it nor spell a chat model's role markers.
    return str(value).replace("<", "‹")


_FILES = Environment(
    loader=PackageLoader("dkfnd.prompts", "."),
    undefined=StrictUndefined,
    finalize=_as_plain_text,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Prompt:
    """A template marks each text that may be shortened with `cut(text, tokens)`. Nothing else is ever cut."""

    name: str
    values: Mapping[str, object]

    @property
    def fingerprint(self) -> str:
        """Changes with the wording of the file, and with any value in it."""
        text = _FILES.get_template(f"{self.name}.jinja").render(self.values, cut=lambda *whole: repr(whole))
        return hashlib.sha256(text.encode()).hexdigest()

    def render(self, ruler: Ruler, budget: int) -> str:
        """The prompt within `budget` tokens. Where it must shrink, all marked texts shrink alike."""
        template = _FILES.get_template(f"{self.name}.jinja")
        share = 1.0
        while share >= _SMALLEST_SHARE:
            text = template.render(self.values, cut=_cutter(ruler, share))
            if ruler.count(text) <= budget:
                return text
            share *= _SHRINK
        raise ReplyError(f"The model's context has no room for the {self.name} prompt; use a model with more.")


def _cutter(ruler: Ruler, share: float) -> Callable[[str, int], str]:
    def cut(text: str, tokens: int) -> str:
        kept = ruler.cut(text, max(1, int(tokens * share)))
        return text if kept == text else f"{kept.rstrip()} …"

    return cut
