"""`dkfnd kg`: knowledge graphs for the outside judge."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dkfnd.app.commands.options import Overwrite
from dkfnd.errors import InputError

app = typer.Typer(help="Import, train, fetch and query ComplEx knowledge graphs.", no_args_is_help=True)

Out = Annotated[Path, typer.Option(help="The folder to write; pass it to --kg.")]


class Published(StrEnum):
    WIKIDATA5M = "wikidata5m"


@app.command("import")
def import_(
    checkpoint: Annotated[Path, typer.Argument(help="A LibKGE checkpoint or packaged model.")],
    out: Out,
    ids: Annotated[Path | None, typer.Option(help="The LibKGE dataset folder, unless it is packaged.")] = None,
    aliases: Annotated[Path | None, typer.Option(help="A folder of labels and aliases, to link names.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Import a ComplEx model trained by LibKGE. No code in the checkpoint is run."""
    from dkfnd.tools.kg.libkge import import_checkpoint

    import_checkpoint(checkpoint, out, ids=ids, aliases=aliases, overwrite=overwrite)
    _describe(out)


@app.command()
def train(
    folder: Annotated[Path, typer.Argument(help="Holds train.tsv; may hold valid.tsv, test.tsv and names.")],
    out: Out,
    width: Annotated[int | None, typer.Option(min=2, max=4096, help="Real numbers in each embedding.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="The most passes over the triples.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**31)] = None,
    overwrite: Overwrite = False,
) -> None:
    """Train ComplEx on your own triples."""
    from dkfnd.settings import Settings
    from dkfnd.tools.kg.train import Recipe, train_graph

    settings = Settings.of(seed=seed)
    recipe = Recipe(width or Recipe.width, epochs or Recipe.epochs, seed=settings.seed)
    train_graph(folder, out, recipe, device=settings.device, overwrite=overwrite)
    _describe(out)


@app.command()
def fetch(name: Annotated[Published, typer.Argument()], out: Out, overwrite: Overwrite = False) -> None:
    """Download and import the paper's model, with its aliases. Run it again to resume."""
    from dkfnd.settings import Settings
    from dkfnd.tools.kg.wikidata5m import fetch_wikidata5m

    fetch_wikidata5m(out, Settings.of(), overwrite=overwrite)
    _describe(out)


@app.command()
def score(
    folder: Annotated[Path, typer.Argument(help="A folder written by `dkfnd kg`.")],
    triples: Annotated[Path, typer.Argument(help="Rows of three ids: head, relation, tail.")],
) -> None:
    """Print each row, a tab and its raw ComplEx score."""
    from dkfnd.tools.kg.store import KnowledgeGraph
    from dkfnd.tools.readers.triples import read_triples

    graph = KnowledgeGraph(folder)
    lines = []
    for line, head, relation, tail in read_triples(triples):
        try:
            lines.append(f"{head}\t{relation}\t{tail}\t{graph.score_ids(head, relation, tail):.6f}")
        except InputError as error:
            raise InputError(f"{triples}, line {line}: {error}") from None
    if not lines:
        raise InputError(f"{triples} holds no triples; give it rows of three ids.")
    typer.echo("\n".join(lines))


def _describe(folder: Path) -> None:
    from dkfnd.tools.kg.store import KnowledgeGraph

    graph = KnowledgeGraph(folder)
    facts = graph.manifest
    typer.echo(f"Wrote {facts['entities']:,} entities and {facts['relations']:,} relations to {folder}.")
    for split in ("valid", "test"):
        if (mrr := facts["origin"].get(f"{split}_mrr")) is not None:
            typer.echo(f"Filtered {split} MRR: {mrr:.4f}")
    if not graph.has_names:
        typer.echo("It has no names, so it scores ids but cannot judge documents; --aliases adds them.")
