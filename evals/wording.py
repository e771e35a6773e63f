"""How near the product's reading of an item is to a fact-checker's: python -m dkfnd.evals.wording DATA SPLIT"""

import argparse
import random
from collections import Counter
from pathlib import Path
from statistics import fmean

from dkfnd.evals.cases import cases_in
from dkfnd.graph.options import Options
from dkfnd.graph.presets.choice import build_steps, open_parts
from dkfnd.item import NewsItem, has_words
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.text.words import words


def worded(data: Path, split: str) -> dict[str, list[tuple[NewsItem, str]]]:
    """Items, each with its claim as a fact-checker or a journalist worded it."""
    posts = [row.cells for row in read_rows(data / f"wording/post_claims/{split}.jsonl")]
    articles = cases_in(data / f"results/emergent/articles_{split}.jsonl.gz")
    return {
        "post_claims": [(NewsItem(text=post["text"]), post["claim"]) for post in posts if has_words(post["text"])],
        "emergent_articles": [(c.item, c.answers["main_claim"]) for c in articles if c.answers["stance"] == "for"],
    }


def word_f1(one: str, other: str) -> float:
    ours, theirs = Counter(words(one)), Counter(words(other))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def main() -> None:
    from sklearn.metrics import f1_score

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of public sets.")
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--sentences", type=int, default=1000, help="A seeded sample of ClaimBuster's.")
    given = parser.parse_args()
    find = build_steps(open_parts(Options.of(search="none", claims=1), replay=True), None).outside.find_claims
    for name, pairs in worded(given.data, given.split).items():
        central = (next((claim.statement for claim in find(item).claims), "") for item, _ in pairs)
        score = fmean(word_f1(ours, theirs) for ours, (_, theirs) in zip(central, pairs, strict=True))
        print(f"{name}: word F1 {100 * score:.1f} on {len(pairs)}", flush=True)
    rows = [row.cells for row in read_rows(given.data / f"wording/claimbuster/{given.split}.jsonl")]
    rows = random.Random(0).sample(rows, min(len(rows), given.sentences))
    said = [bool(find(NewsItem(text=row["text"])).claims) for row in rows]
    print(f"claimbuster: F1 {f1_score([row['label'] != 'not' for row in rows], said):.3f} on {len(rows)}")


if __name__ == "__main__":
    main()
