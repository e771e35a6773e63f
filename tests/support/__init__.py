"""What several test files share."""

import json
from pathlib import Path

import pytest
from hypothesis import strategies as st

ROOT = Path(__file__).resolve().parents[2]
TINY_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENCODER = "FacebookAI/roberta-base"
EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}, which may not be redistributed")
    return path


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


ARTICLE = b"""<html><head><title>The dam holds</title>
<meta property="article:published_time" content="2020-03-04T08:00:00Z"></head><body><article><h1>The dam holds</h1>
<p>The dam at Lake Orrin came through the storm unharmed, the water authority said on Wednesday.</p>
<p>Engineers inspected it twice during the night, and found no cracks in the wall or in the spillway.</p>
<p>The road along its top will open again on Friday, once the fallen trees have been cleared away.</p>
</article></body></html>"""


_PIECES = [
    "Dr. Ann Lee won in 1999.",
    "Is it so?",
    "She left Oslo 😀 early.",
    "\n",
    "  ",
    "U.S. Steel fell 3.5%!",
    "“No”",
]
_PIECES += ["BREAKING:", "#a #b", "ß İ SHOUTED WORDS", "- Tom Berg", "he said that it fell and broke", '"', "lol"]
TEXTS = st.lists(st.sampled_from(_PIECES) | st.text(max_size=20), max_size=12).map(" ".join)
