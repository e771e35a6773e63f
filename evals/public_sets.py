"""The public sets on which the outside is fitted and measured, under one folder. docs/results.md credits each."""

from pathlib import Path

from dkfnd.evals.cases import Case, against_the_others, cases_in

SEARCHED = {
    "averitec_web": "results/averitec_web/{}.jsonl",
    "emergent_headlines": "results/emergent/headlines_{}.jsonl",
    "emergent_claims": "results/emergent/claims_{}.jsonl.gz",
    "snopes_search": "results/snopes_search/{}.jsonl.gz",
    "wice": "results/wice/{}.jsonl.gz",
    "factcheck_bench": "claims/factcheck_bench/{}.jsonl",
}
SUPPLIED = {name: f"claims/{name}/{{}}.jsonl" for name in ("averitec", "feverous", "fever_symmetric")}
ARTICLES = {
    "emergent_articles": ("results/emergent/articles_{}.jsonl.gz", ["results/emergent/corpus.jsonl.gz"]),
    "basil": ("results/basil/{}.jsonl", ["results/basil/corpus.jsonl.gz", "results/news_corpus/corpus.jsonl.gz"]),
}
NAMES = (*SEARCHED, *SUPPLIED, *ARTICLES)


def public_set(data: Path, name: str, split: str, count: int | None = None, *, supplied: bool = False) -> list[Case]:
    """`count` is a number of claims, or for articles a number of draws."""
    if name in ARTICLES:
        articles, corpora = ARTICLES[name]
        rated = (case for case in cases_in(data / articles.format(split)) if case.label != "unverified")
        return list(against_the_others(rated, [data / corpus for corpus in corpora], count or 3))
    path = data / (SEARCHED | SUPPLIED)[name].format(split)
    return cases_in(path, searched=name in SEARCHED and not supplied, count=count)
