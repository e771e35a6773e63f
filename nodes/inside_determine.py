"""Section 4.4.1: a verdict from the examples."""

from collections.abc import Iterable

from dkfnd.errors import StepError
from dkfnd.item import Neighbour, NewsItem
from dkfnd.nodes.state import Data, InsideState
from dkfnd.nodes.steps import Steps
from dkfnd.report import Inside, Opinion, ShownExample
from dkfnd.tools.text.passages import excerpt


def inside_determine(state: InsideState, steps: Steps) -> Data:
    kept = [Neighbour.model_validate(example) for example in state["kept_examples"]]
    if state["unreadable"]:
        opinion = Opinion(verdict="error", explanation="Not run.")
    elif steps.inside is None:
        opinion = Opinion(
            verdict="unverified", explanation="No labelled examples were given; add some with --examples."
        )
    elif not steps.inside.has_examples():
        opinion = Opinion(verdict="unverified", explanation="The bank needs both fake and real examples to be used.")
    else:
        try:
            opinion = steps.inside.determine(NewsItem.of(state["item"]), kept)  # equation 8
        except StepError as error:
            opinion = Opinion(verdict="error", explanation=str(error))
    return {"inside": Inside.model_validate({**opinion.model_dump(), "examples": shown(kept)}).model_dump(mode="json")}


def shown(examples: Iterable[Neighbour]) -> tuple[ShownExample, ...]:
    return tuple(
        ShownExample(id=example.item.id, label=example.label, excerpt=excerpt(example.item), distance=example.distance)
        for example in examples
    )
