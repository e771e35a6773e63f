"""Failures that the product names. Each message is one line, and gives the cure where there is one."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import ValidationError


class DkfndError(Exception):
    """The base of every named failure."""

    exit_code = 1


class InputError(DkfndError, ValueError):
    """An item, a file or a setting is wrong."""

    exit_code = 2


class ModelUnavailableError(DkfndError):
    """A model cannot be loaded or reached, so no item can be checked."""


class DownloadError(DkfndError):
    """A file could not be downloaded whole."""

    def __init__(self, message: str) -> None:
        super().__init__(without_password(message))


class StoppedError(DkfndError):
    """Whoever asked for the check no longer wants it."""


class StepError(DkfndError):
    """One step failed for one item. The report names the failure, and other items go on."""


class PageError(StepError):
    """A link or a saved page gave no article, so nothing was judged."""

    def __init__(self, cause: str, *, may_pass: bool = False) -> None:
        super().__init__(f"The page is unreadable: {cause}. Give the article's text instead.")
        self.may_pass = may_pass


class ReplyError(StepError):
    """The LLM gave no usable reply."""


class SearchError(StepError):
    """A search source gave no answer, which is not the same as finding nothing."""


def without_password(text: str) -> str:
    """Less the user and the password of each address in it."""
    return re.sub(r"(?<=://)[^\s/]*@", "", text)


def first_line(error: BaseException) -> str:
    """A library's error, short enough to stand inside one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:200].rstrip(". ") if lines else type(error).__name__


def describe_invalid(error: "ValidationError") -> str:
    return describe_problems(error.errors())


def describe_problems(found: Sequence[Mapping[str, Any]]) -> str:
    """Names the fields at fault and never their values, which may be keys."""
    problems = []
    for problem in found[:3]:
        field = ".".join(str(part) for part in problem["loc"] if part != "body")
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)
