"""The options that every checking command shares."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an earlier result at --out.")]
Format = Annotated[
    Literal["text", "json", "markdown", "claimreview"], typer.Option("--format", help="How to print the report.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _option(kind: Any, text: str, *flags: str, metavar: str | None = None) -> Any:
    option = typer.Option(*flags, help=text, metavar=metavar, show_default=False, rich_help_panel="Detector")
    return Annotated[kind | None, option]


_DETECTOR_OPTIONS = {
    "preset": _option(str, "default, or paper for the paper's models and settings.", metavar="NAME"),
    "examples": _option(Path, "A labelled file or folder, or a stored bank.", metavar="FILE|BANK"),
    "search": _option(
        list[str],
        "wikipedia, web, archive, searxng, factcheck, serpapi, a corpus or none. May repeat.",
        metavar="SOURCE",
    ),
    "before": _option(str, "Leave out search results of this day or later.", metavar="YYYY-MM-DD"),
    "block": _option(list[str], "Leave out search results from this site. May repeat.", metavar="DOMAIN"),
    "sites": _option(list[str], "Your own list of sites to trust or distrust. May repeat.", metavar="FILE"),
    "columns": _option(
        list[str],
        "A column by name, as in text=Post; with no header, by number. May repeat.",
        "--column",
        metavar="FIELD=NAME",
    ),
    "fake_label": _option(list[str], "The label that means fake; others then mean real. May repeat.", metavar="VALUE"),
    "kg": _option(Path, "A folder written by `dkfnd kg`.", metavar="DIR"),
    "llm": _option(str, "hf:MODEL, openai:MODEL with --llm-url, or LangChain's PROVIDER:MODEL.", metavar="MODEL"),
    "llm_url": _option(str, "The address of an OpenAI-compatible server.", metavar="URL"),
    "encoder": _option(str, "The model or folder that encodes examples.", metavar="MODEL"),
    "fake_rate": _option(
        str, "The share of fakes that you expect; 0.5 unless set. For many items, auto.", metavar="SHARE"
    ),
    "seed": _option(int, "Seeds the LLM's sampling, and the draws of `eval`."),
    "concurrency": _option(int, "Items checked at once; 4, or 16 with a served LLM.", metavar="N"),
    "force": _option(bool, "Give a best guess where a side would abstain.", "--force"),
}


def detector_options(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command these options (all of them, if none is named), gathered in its `options` argument."""
    chosen = {name: _DETECTOR_OPTIONS[name] for name in names or _DETECTOR_OPTIONS}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in chosen}
            command(**arguments, options={name: value for name, value in given.items() if value is not None})

        own = [part for part in inspect.signature(command).parameters.values() if part.name != "options"]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in chosen.items()
        ]
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {part.name: part.annotation for part in [*own, *shared]}
        return run

    return decorate
