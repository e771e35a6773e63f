"""`dkfnd examples`: named banks of labelled examples."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dkfnd.app.commands.options import AsJson, detector_options
from dkfnd.errors import DkfndError, InputError

if TYPE_CHECKING:
    from dkfnd.tools.examples.bank import Bank

app = typer.Typer(help="Keep banks of labelled examples, for --examples NAME.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The bank's name.")]


def _home() -> Path:
    from dkfnd.settings import Settings

    return Settings.of().home


def _counts(bank: "Bank") -> dict[str, Any]:
    labels = [example.label for example in bank.examples()]
    return {"name": bank.name, "fake": labels.count("fake"), "real": labels.count("real")}


def _state(bank: "Bank") -> str:
    return "{name}: {fake} fake, {real} real".format(**_counts(bank))


@app.command()
@detector_options("columns", "fake_label")
def add(
    bank: Name,
    source: Annotated[str, typer.Argument(help="A labelled file. With --label: a text, a file of items, or -.")],
    label: Annotated[str | None, typer.Option(help="fake or real, for items that have no label.")] = None,
    *,
    options: dict[str, Any],
) -> None:
    """Add examples to a bank, which is made if it is new. Links are fetched. Nothing is added if any row is bad."""
    from dkfnd.app.commands.check import read_given
    from dkfnd.settings import Settings
    from dkfnd.tools.examples.bank import Bank
    from dkfnd.tools.links.article import LinkReader
    from dkfnd.tools.links.fetch import Fetcher
    from dkfnd.tools.readers.items import labelled, read_labelled
    from dkfnd.tools.readers.row import Row

    settings = Settings.of(**options)
    stored, name, read_link = Bank(settings.home, bank), source[:60], LinkReader(Fetcher(settings))
    if label is None:
        if "://" in source or (not Path(source[:200]).suffix and " " in source and not Path(source[:200]).is_dir()):
            raise InputError("A text needs its label; pass --label fake or --label real.")
        given = read_labelled(Path(source), settings.layout, read_link)
    else:
        found = read_given(source, settings.layout)
        given = labelled(
            (Row(row.place, {"label": label, **row.fields}, row.problem) for row in found), name, read_link
        )
    new = stored.add(given, name)
    repeats = f" ({len(given) - new} were repeats)" if new < len(given) else ""
    typer.echo(f"Added {new}{repeats}. {_state(stored)}.")


@app.command("list")
def list_(
    bank: Annotated[str | None, typer.Argument(help="A bank, to list its examples.")] = None, as_json: AsJson = False
) -> None:
    """List the banks, or the examples in one. With --json, those are a file that `add` reads."""
    from dkfnd.app.terminal import plain, say
    from dkfnd.tools.examples.bank import Bank
    from dkfnd.tools.text.passages import excerpt

    if bank is None:
        banks = Bank.all_in(_home())
        if not banks:
            say("There are no banks yet; make one with `dkfnd examples add NAME FILE`.", "")
        for stored in banks:
            try:
                typer.echo(json.dumps(_counts(stored)) if as_json else _state(stored))
            except DkfndError as error:
                say(str(error), "yellow")
        return
    for example in Bank(_home(), bank).examples():
        item = example.item
        row = {**item.model_dump(mode="json", exclude_defaults=True), "label": example.label}
        typer.echo(json.dumps(row) if as_json else f"{plain(item.id)}\t{example.label}\t{plain(excerpt(item))}")


@app.command()
def remove(
    bank: Name,
    ids: Annotated[list[str] | None, typer.Argument(help="Ids, as `list` shows them.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete the whole bank.")] = False,
) -> None:
    """Remove examples from a bank."""
    from dkfnd.tools.examples.bank import Bank

    if bool(ids) == everything:
        raise InputError("Give either the ids to remove, or --all.")
    stored = Bank(_home(), bank)
    if ids:
        stored.remove(ids)
        typer.echo(f"Removed {len(set(ids))}. {_state(stored)}.")
    else:
        stored.delete()
        typer.echo(f"Deleted the bank {stored.name}.")


@app.command()
@detector_options("encoder", "fake_rate", "columns", "fake_label")
def score(
    bank: Annotated[str, typer.Argument(help="A bank, or a labelled file.")],
    as_json: AsJson = False,
    *,
    options: dict[str, Any],
) -> None:
    """Cross-validate the examples, and show those most likely to be mislabelled."""
    from dkfnd.app.terminal import plain
    from dkfnd.evals.bank_score import score_bank

    result = score_bank(bank, options)
    if as_json:
        typer.echo(json.dumps(result))
        return
    low, high = result["interval"]
    typer.echo(
        f"{result['fake']} fake and {result['real']} real examples, cross-validated: balanced accuracy "
        f"{result['balanced_accuracy']:.1%} (95% interval {low:.1%} to {high:.1%}), AUC {result['auc']:.2f}."
    )
    if not result["separates"]:
        typer.echo("That does not show that they can tell fake from real, so the inside will abstain; add more.")
    else:
        typer.echo(
            f"If {result['fake_rate']:.0%} of such items are fake, the inside would answer about "
            f"{result['answered']:.0%} of them: those of which it is at least {result['least_chance']:.1%} sure."
        )
    typer.echo("Most likely mislabelled:" if result["suspects"] else "No label looks wrong.")
    for row in result["suspects"]:
        typer.echo(f"{plain(row['id'])}\tlabelled {row['label']}\tp_fake {row['p_fake']:.2f}\t{plain(row['excerpt'])}")
