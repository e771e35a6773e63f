"""`dkfnd factchecks`: the archive of earlier fact-checks."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dkfnd.app.commands.options import AsJson, detector_options
from dkfnd.errors import InputError

if TYPE_CHECKING:
    from dkfnd.graph.parts import Parts
    from dkfnd.tools.factchecks.archive import Archive
    from dkfnd.tools.readers.reviews import BadRecord, Review

app = typer.Typer(help="Keep an archive of earlier fact-checks, which every check looks in.", no_args_is_help=True)

_BAD_RECORDS_NAMED = 20


def _parts(options: dict[str, Any] | None = None) -> "Parts":
    from dkfnd.graph.options import Options
    from dkfnd.graph.presets.choice import open_parts

    return open_parts(Options.of(**options or {}, search="none"))


def _archive() -> "Archive":
    from dkfnd.settings import Settings
    from dkfnd.tools.factchecks.archive import Archive

    return Archive.of(Settings.of())


@app.command()
@detector_options("columns")
def add(
    files: Annotated[list[Path], typer.Argument(help="Tables, ClaimReview files or feeds, saved pages, or folders.")],
    *,
    options: dict[str, Any],
) -> None:
    """Add fact-checks. A newer review replaces an older one; a bad record is named, and the rest go on."""
    from dkfnd.app.terminal import say
    from dkfnd.graph.presets.default import claim_finder
    from dkfnd.item import NewsItem
    from dkfnd.tools.readers.reviews import read_reviews

    parts = _parts(options)
    finder = cache(lambda: claim_finder(parts))

    def rumour_in(opening: str) -> str:
        rumour = finder().rumour_in(NewsItem(text=opening))
        if rumour:
            say(f"An article with no “Claim:” line was taken to be about “{rumour}”.", "yellow")
        return rumour

    for file in files:
        _keep(read_reviews(file, parts.settings.columns, rumour_in), str(file), parts)
    _embed(parts)


@app.command()
def fetch() -> None:
    """Download the public ClaimReview feed, about 200 MB, and add what is new. Run it again to resume or update."""
    from dkfnd.tools.readers.reviews import read_feed
    from dkfnd.tools.storage.download import download
    from dkfnd.tools.storage.folders import make_private_folder

    parts = _parts()
    url, folder = str(parts.settings.factchecks_feed_url), parts.settings.home / "downloads"
    make_private_folder(folder)
    feed = download(url, folder / "claimreview-feed.json")
    try:
        _keep(read_feed(feed), "The feed", parts)
    except InputError:
        feed.unlink()
        raise
    feed.unlink()
    _embed(parts)


def _keep(records: "Iterable[Review | BadRecord]", name: str, parts: "Parts") -> None:
    from dkfnd.app.terminal import say
    from dkfnd.tools.presenting.wording import counted
    from dkfnd.tools.readers.reviews import UNRATED, BadRecord

    bad = unrated = 0

    def usable() -> "Iterator[Review]":
        nonlocal bad, unrated
        for number, record in enumerate(records, start=1):
            if number % 20_000 == 0:
                say(f"Read {number:,} records")
            if not isinstance(record, BadRecord):
                unrated += record.rating == UNRATED
                yield record
            elif (bad := bad + 1) <= _BAD_RECORDS_NAMED:
                say(f"Left out {record.place}: {record.problem}.", "yellow")

    changes = parts.archive.archive.add(usable())
    if not changes:
        raise InputError(f"{name} holds no fact-check; give each a claim and a rating, or use --column claim=NAME.")
    if unrated:
        say(f"{unrated:,} have no rating, so they are shown but decide nothing; see --column rating=NAME.", "yellow")
    told = f"{changes['new']:,} new, {changes['replaced']:,} replaced, {changes['known']:,} known, {bad:,} left out"
    typer.echo(f"{name}: {told}. The archive holds {counted(parts.archive.archive.count(), 'fact-check')}.")


def _embed(parts: "Parts") -> None:
    from dkfnd.app.progress import progress
    from dkfnd.app.terminal import say

    if waiting := parts.archive.unembedded():
        say("They can be found by their words now. What follows finds them by meaning too, and resumes if stopped.")
        with progress("Embedding", waiting) as advance:
            parts.archive.embed(advance)


@app.command("list")
def list_(limit: Annotated[int, typer.Option(min=0, help="How many; 0 for all.")] = 0, as_json: AsJson = False) -> None:
    """List the fact-checks, the newest first. With --json, that is a file that `add` reads."""
    from dkfnd.app.terminal import plain, say

    if not _archive().revision:
        say("The archive is empty; fill it with `dkfnd factchecks add FILE` or `fetch`.", "")
    for review in _archive().newest(limit):
        cells = (review.id, review.date, review.rating, review.claim, review.url)
        row = {"id": review.id, **review.model_dump()}
        typer.echo(json.dumps(row) if as_json else "\t".join(str(plain(cell)) for cell in cells))


@app.command()
def search(
    text: Annotated[str, typer.Argument(help="A claim or a post.")],
    limit: Annotated[int, typer.Option(min=1, max=50)] = 5,
    as_json: AsJson = False,
) -> None:
    """Show the fact-checks that are nearest to a text. `dkfnd check` also tells whether one is of the same claim."""
    from dkfnd.app.terminal import plain, say
    from dkfnd.graph.presets.default import search_archive

    found = search_archive(_parts(), text, limit)
    if not found:
        say("The archive holds nothing like that.", "")
    for row in found:
        cells = (row["id"], f"{row['score']:.2f}", row["date"], row["rating"], row["claim"], row["url"])
        typer.echo(json.dumps(row) if as_json else "\t".join(str(plain(cell)) for cell in cells))


@app.command()
def remove(
    keys: Annotated[list[str] | None, typer.Argument(help="Ids, as `list` shows them, or links.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete the whole archive.")] = False,
) -> None:
    """Remove fact-checks."""
    if bool(keys) == everything:
        raise InputError("Give either the ids or links to remove, or --all.")
    if keys:
        typer.echo(f"Removed {_archive().remove(keys):,}, which leaves {_archive().count():,}.")
    else:
        _archive().delete()
        typer.echo("Deleted the archive.")
