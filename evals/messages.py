"""How many chat messages are taken for what they ask: python -m dkfnd.evals.messages"""

from pathlib import Path

from dkfnd.graph.options import Options
from dkfnd.graph.presets.choice import open_parts
from dkfnd.tools.readers.rows import read_rows


def main() -> None:
    topic_of = open_parts(Options.of(search="none")).follow_up.topic_of
    rows = [row.cells for row in read_rows(Path(__file__).parent / "desk/messages_unseen.jsonl")]
    pairs = [(topic_of(row["text"]), row["label"]) for row in rows]
    right = sum(ours == theirs for ours, theirs in pairs)
    routed = sum((ours == "new") == (theirs == "new") for ours, theirs in pairs)
    print(f"Of {len(pairs)}, {right} got the right topic, and {routed} were told rightly from new items.")


if __name__ == "__main__":
    main()
