"""The `dkfnd` command. Commands import their work when they run, so that --help is quick."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from dkfnd.app.commands import examples as example_commands
from dkfnd.app.commands import factchecks as factcheck_commands
from dkfnd.app.commands import kg as kg_commands
from dkfnd.app.commands.options import AsJson, Format, Overwrite, detector_options
from dkfnd.errors import DkfndError, first_line

app = typer.Typer(
    help="Tells whether a news item is fake, real or unverified, and shows why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
corpus = typer.Typer(help="Make your own documents a source of evidence.", no_args_is_help=True)
app.add_typer(example_commands.app, name="examples")
app.add_typer(factcheck_commands.app, name="factchecks")
app.add_typer(corpus, name="corpus")
app.add_typer(kg_commands.app, name="kg")


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Looking for garbage among the objects of libraries, as they load and at exit, takes a second."""
    gc.disable()
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.enable()


@app.command()
@detector_options("preset", "llm", "llm_url", "encoder", "seed", "force")
def demo(as_json: AsJson = False, *, options: dict[str, Any]) -> None:
    """Check a few bundled items against bundled examples, evidence and a small graph. Needs no key."""
    from dkfnd.app.demo.run import run_demo

    run_demo(options, as_json=as_json)


@app.command()
@detector_options()
def check(
    item: Annotated[str, typer.Argument(help="The text, a link, a file or screenshot, or - for standard input.")],
    as_json: AsJson = False,
    form: Format = "text",
    *,
    options: dict[str, Any],
) -> None:
    """Check one item."""
    with _without_collecting():
        from dkfnd.app.commands.check import check_and_show, read_item
        from dkfnd.settings import Settings

        news = read_item(item, Settings.of(**options).layout)

        from dkfnd.graph.detector import Detector

        report = check_and_show(Detector(**options), news, "json" if as_json else form)
    if report.verdict == "error":
        raise DkfndError(report.explanation)


@app.command()
@detector_options()
def batch(
    file: Annotated[Path, typer.Argument(help="A table, an export, a list of links or claims, a folder, or -.")],
    out: Annotated[list[Path], typer.Option(help="A .jsonl, .csv, .xlsx or .html file to write. May repeat.")],
    top: Annotated[
        int | None, typer.Option(min=1, help="Rank all by the examples, and seek evidence for the likeliest N fakes.")
    ] = None,
    ray: Annotated[str | None, typer.Option(help="Run on Ray: local, auto, or a cluster's address.")] = None,
    workers: Annotated[int, typer.Option(min=1, help="With --ray, how many workers share the cluster.")] = 2,
    overwrite: Overwrite = False,
    *,
    options: dict[str, Any],
) -> None:
    """Check every item in a file. Run it again to resume."""
    from dkfnd.app.batch.run import Job, run_batch

    run_batch(Job(file, out, top, overwrite, ray, workers), options)


@app.command()
def show(
    reports: Annotated[Path, typer.Argument(help="The .jsonl that a batch wrote.")],
    item_id: Annotated[str, typer.Argument(metavar="ID", help="The item's id.")],
    form: Format = "text",
) -> None:
    """Print one report of a batch, or turn it into Markdown or a draft ClaimReview."""
    from dkfnd.app.commands.check import print_report, stored_report

    print_report(stored_report(reports, item_id), form)


@app.command()
@detector_options()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    host: Annotated[str, typer.Option(help="Any address but loopback needs DKFND_TOKEN.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, typer.Option(help="A name that clients reach it by. May repeat.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Use the demo's examples, documents and graph.")] = False,
    *,
    options: dict[str, Any],
) -> None:
    """Serve the chat page and the HTTP API."""
    from dkfnd.app.server.run import run_server

    run_server(options, host=host, port=port, names=allow_host or [], demo=demo)


@app.command()
@detector_options()
def mcp(*, options: dict[str, Any]) -> None:
    """Offer the check and the archive's search to an assistant, by the Model Context Protocol on standard input."""
    from dkfnd.app.commands.mcp import run_mcp

    run_mcp(options)


@app.command()
@detector_options()
def doctor(
    live: Annotated[bool, typer.Option("--live", help="Also check a few known claims through each source.")] = False,
    as_json: AsJson = False,
    *,
    options: dict[str, Any],
) -> None:
    """Say which models, sources, keys and stored data are ready, and how to fix those that are not."""
    from dkfnd.app.commands.doctor import run_doctor

    run_doctor(options, live=live, as_json=as_json)


class _WithLists(TyperCommand):
    """Lets `--k 8 32` stand for `--k 8 --k 32`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        flag = None
        for word in args:
            if word.startswith("-"):
                flag = word if word in ("--k", "--variant") else None
            elif flag and spelt_out[-1] != flag:
                spelt_out.append(flag)
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


@app.command("eval", cls=_WithLists)
@detector_options()
def evaluate(
    test: Annotated[Path, typer.Option(help="Labelled items to score: a file, or a FakeNewsNet folder.")],
    train: Annotated[Path | None, typer.Option(help="The pool of examples; else it is held out of --test.")] = None,
    k: Annotated[list[int] | None, typer.Option("--k", min=1, help="Examples of each class, as in --k 8 32.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Draws for each K.")] = 5,
    variant: Annotated[
        list[str] | None,
        typer.Option(help="full (the default), inside, outside, majority, tfidf, llm, ablate-inside|outside|both."),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Score a seeded sample of this many items.")] = None,
    as_search: Annotated[
        bool, typer.Option("--evidence-as-search", help="Serve each item's evidence as a search's results.")
    ] = False,
    fact_checks: Annotated[bool, typer.Option("--fact-checks", help="Let in fact-checkers' pages.")] = False,
    out: Annotated[Path | None, typer.Option(help="A folder for the tables and plots.")] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
    *,
    options: dict[str, Any],
) -> None:
    """Measure the graph and its variants on labelled items. Run it again to resume."""
    from dkfnd.app.commands.evaluate import run_eval
    from dkfnd.evals.experiment import Plan

    plan = Plan(test, train, k or (), seeds, variant or ("full",), limit, as_search, fact_checks)
    run_eval(plan, options, out=out, overwrite=overwrite, as_json=as_json)


@corpus.command()
@detector_options("columns")
def index(
    source: Annotated[Path, typer.Argument(help="A table, JSON, a text, a PDF or Word file, or a folder.")],
    out: Annotated[Path, typer.Option(help="The folder to write; pass it to --search.")],
    overwrite: Overwrite = False,
    *,
    options: dict[str, Any],
) -> None:
    """Index documents for searching."""
    from dkfnd.settings import Settings
    from dkfnd.tools.presenting.wording import counted
    from dkfnd.tools.search.corpus import index_corpus

    count = index_corpus(source, out, overwrite=overwrite, columns=Settings.of(**options).columns)
    typer.echo(f"Indexed {counted(count, 'passage')} in {out}.")


class _Progress(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from dkfnd.app.terminal import say

        for line in self.format(record).splitlines() if record.exc_info else [record.getMessage()]:
            say(line, "yellow" if record.levelno >= logging.WARNING else "dim")


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # These are often set for another program, and would upload every item whole.
    if os.environ.get("DKFND_TRACE", "").lower() not in ("1", "true", "yes", "on"):
        os.environ.update({f"{of}_TRACING{v}": "false" for of in ("LANGSMITH", "LANGCHAIN") for v in ("", "_V2")})
    else:
        os.environ["LANGSMITH_TRACING"] = "true"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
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
