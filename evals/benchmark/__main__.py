"""Runs one row of the benchmark, both its sides on the same items, and prints the result as JSON."""

import argparse
import json
import random
from pathlib import Path

from dkfnd.evals.benchmark import commands, entailment, models, quality, serving, stores, ways
from dkfnd.evals.benchmark.costs import processor
from dkfnd.item import LINK
from dkfnd.tools.readers.items import item_of
from dkfnd.tools.readers.rows import read_rows

ROWS = {
    row.__name__: row
    for row in (
        models.latency,
        models.examples,
        models.stock,
        entailment.pairs,
        entailment.shell,
        serving.served,
        quality.agreement,
        commands.startup,
        commands.batch,
        commands.server,
        ways.ways,
        ways.slow,
        stores.queries,
        stores.graph,
    )
}


def main() -> None:
    rows = "\n".join(f"{name:10} {(row.__doc__ or '').splitlines()[0]}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=rows, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("row", choices=ROWS)
    parser.add_argument("items", type=Path, nargs="*", help="Files of items.")
    parser.add_argument("--count", type=int, default=10, help="How many of them, drawn with a fixed seed.")
    for option in ("examples", "kg", "llm", "encoder", "fake-rate", "pictures"):
        parser.add_argument(f"--{option}")
    parser.add_argument("--search", default="none")
    options = vars(parser.parse_args())
    row, count = ROWS[options.pop("row")], options.pop("count")
    items = [item_of(found) for file in options.pop("items") for found in read_rows(file)]
    # A post that only points at a link would have it fetched.
    items = [item.model_copy(update={"text": LINK.sub("", item.text)}) for item in items if not item.is_link]
    random.Random(0).shuffle(items)
    figures = row(items[:count], {name: value for name, value in options.items() if value})
    print(json.dumps({**figures, "processor": processor()}, indent=2))


if __name__ == "__main__":
    main()
