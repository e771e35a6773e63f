"""The settings of one run, which Studio shows as a form. Keys and addresses are not among them."""

from typing import Any, Literal

from pydantic import BaseModel, Field

NodeName = Literal[
    "inside_investigate",
    "inside_judge",
    "inside_determine",
    "outside_investigate",
    "outside_judge",
    "outside_determine",
    "compare",
    "integrated_determine",
    "report",
]


class Context(BaseModel):
    """What is left empty stays as the graph was built, from its arguments and `DKFND_*`."""

    preset: Literal["default", "paper"] | None = Field(None, description="What stands behind each node.")
    examples: str | None = Field(None, description="A labelled file or a stored bank, for the inside.")
    search: list[str] | str | None = Field(
        None, description="Sources: wikipedia, web, archive, searxng, factcheck, serpapi, a corpus folder, or none."
    )
    kg: str | None = Field(None, description="A folder written by `dkfnd kg`.")
    llm: str | None = Field(None, description="hf:MODEL, or openai:MODEL for the server at DKFND_LLM_URL.")
    encoder: str | None = Field(None, description="The model that encodes examples.")
    fake_rate: float | None = Field(None, gt=0, lt=1, description="The share of fakes that you expect.")
    force: bool | None = Field(None, description="Give a best guess where a side would abstain.")
    claims: int | None = Field(None, ge=1, le=12, description="How many of an article's claims to check.")
    before: str | None = Field(None, description="Leave out search results of this day (YYYY-MM-DD) or later.")
    block: list[str] | None = Field(None, description="Leave out search results from these sites.")
    pause_before: list[NodeName] = Field(
        [], description="Stop before these nodes, to read or edit what they are given."
    )

    def overrides(self) -> dict[str, Any]:
        given = self.model_dump(exclude={"pause_before"})
        return {name: value for name, value in given.items() if value not in (None, "", [])}
