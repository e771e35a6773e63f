"""The `dkfnd` command. Commands import their work when they run, so that --help is quick."""

import logging
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from dkfnd.app import kg_commands
from dkfnd.app.options import AsJson, Overwrite, detector_options
from dkfnd.errors import DkfndError, first_line

app = typer.Typer(
    help="Tells whether a news item is fake, real or unverified, and shows why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
corpus = typer.Typer(help="Make your own documents a source of evidence.", no_args_is_help=True)
app.add_typer(corpus, name="corpus")
app.add_typer(kg_commands.app, name="kg")


@app.command()
@detector_options("llm", "llm_url", "encoder", "seed", "force")
def demo(as_json: AsJson = False, *, options: dict[str, Any]) -> None:
    """Check a few bundled items against bundled examples, evidence and a small graph. Needs no key."""
    from dkfnd.app.demo.run import run_demo

    run_demo(options, as_json=as_json)


@app.command()
@detector_options()
def check(
    item: Annotated[str, typer.Argument(help="The text, a .txt or .json file, or - for standard input.")],
    as_json: AsJson = False,
    *,
    options: dict[str, Any],
) -> None:
    """Check one item."""
    from dkfnd.app.check import check_and_show, read_item

    news = read_item(item)

    from dkfnd.graph.detector import Detector

    report = check_and_show(Detector(**options), news, as_json=as_json)
    if report.verdict == "error":
        raise DkfndError(report.explanation)


@app.command()
@detector_options()
def batch(
    file: Annotated[Path, typer.Argument(help="Items, one a row (.jsonl, .json, .csv, .tsv).")],
    out: Annotated[Path, typer.Option(help="A .jsonl file for the reports, in input order.")],
    overwrite: Overwrite = False,
    *,
    options: dict[str, Any],
) -> None:
    """Check every item in a file."""
    from dkfnd.app.batch import run_batch

    run_batch(file, out, options, overwrite=overwrite)


@corpus.command()
def index(
    source: Annotated[Path, typer.Argument(help="JSON Lines, gzipped or not, or a folder of text files.")],
    out: Annotated[Path, typer.Option(help="The folder to write; pass it to --search.")],
    overwrite: Overwrite = False,
) -> None:
    """Index documents for searching."""
    from dkfnd.tools.search.corpus import index_corpus

    typer.echo(f"Indexed {index_corpus(source, out, overwrite=overwrite):,} passages in {out}.")


class _Progress(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from dkfnd.app.terminal import say

        say(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else "dim")


def main() -> None:
    # The libraries' own load reports and bars would bury ours.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    logger = logging.getLogger("dkfnd")
    logger.setLevel(logging.INFO)
    logger.handlers, logger.propagate = [_Progress()], False
    try:
        app(prog_name="dkfnd")
    except (DkfndError, OSError) as error:
        from dkfnd.app.terminal import say

        named = isinstance(error, DkfndError)
        say(f"dkfnd: {error if named else first_line(error)}", "red")
        sys.exit(getattr(error, "exit_code", 1))
