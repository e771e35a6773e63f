"""Table 2 of the paper, as accuracy and fake-class F1 in percent. Its split is not published."""

from pathlib import Path

Rows = dict[str, dict[int, tuple[float, float]]]

TABLE_2: dict[str, Rows] = {
    "politifact": {
        "Zephyr-7B alone": {8: (60.0, 48.72), 32: (63.5, 53.5), 100: (66.5, 54.42)},
        "DKFND": {8: (87.0, 82.43), 32: (88.0, 83.78), 100: (89.0, 85.33)},
    },
    "gossipcop": {
        "Zephyr-7B alone": {8: (67.21, 27.05), 32: (65.85, 27.43), 100: (67.23, 27.67)},
        "DKFND": {8: (82.37, 55.22), 32: (82.18, 55.17), 100: (82.56, 56.78)},
    },
}


def published_for(test: Path) -> Rows:
    """The rows of the data set that the path names, if it names just one. They are shown, never used."""
    named = [rows for name, rows in TABLE_2.items() if name in str(test.resolve()).lower()]
    return named[0] if len(named) == 1 else {}
