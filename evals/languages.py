"""Claims in other languages, with evidence in theirs or in English: python -m dkfnd.evals.languages FILE"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dkfnd.evals.cases import Case, cases_in
from dkfnd.evals.evidence import checker, scores
from dkfnd.report import Report


def translated(path: Path, *, english_evidence: bool = False) -> list[Case]:
    """Each row has a `language`, and its evidence twice: as `evidence`, and as `english_evidence`."""
    return cases_in(path, evidence="english_evidence" if english_evidence else None)


def by_language(checked: Sequence[tuple[Case, Report]]) -> dict[str, Any]:
    groups = {"all": checked} | {
        language: [pair for pair in checked if pair[0].answers["language"] == language]
        for language in dict.fromkeys(case.answers["language"] for case, _ in checked)
    }
    found: dict[str, Any] = {name: scores([(case.label, r) for case, r in some]) for name, some in groups.items()}
    return found | {"language named rightly": sum(case.answers["language"] == r.language for case, r in checked)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    given, check = parser.parse_args(), checker(search="none")
    for english in (False, True):
        checked = [(case, check(case)) for case in translated(given.file, english_evidence=english)]
        for name, result in by_language(checked).items():
            print("English evidence" if english else "own evidence", name, json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
