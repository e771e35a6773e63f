"""The routes of a kept report: reading, asking about, marking, exporting and deleting it."""

import datetime
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field
from sse_starlette import EventSourceResponse

from dkfnd.app.commands.check import FORMATS
from dkfnd.app.server.events import told_as_events
from dkfnd.app.server.history import Entry, Exchange, History, Listed
from dkfnd.errors import DkfndError, InputError
from dkfnd.item import Example, Label, Text, has_words
from dkfnd.report import Value
from dkfnd.tools.conversation.follow_up import FollowUp
from dkfnd.tools.examples.bank import Bank
from dkfnd.tools.factchecks.archive import OWN_DESK, Archive
from dkfnd.tools.readers.reviews import LONGEST_CLAIM, Review

_MEDIA = {"markdown": "text/markdown", "json": "application/json", "claimreview": "application/ld+json"}


class Question(Value):
    question: Text
    about_the_report: bool = Field(False, description="Never take it for a new item.")


class Answer(Value):
    answer: str | None = Field(description="Null if the message is no question about the report, but a new item.")


class Mark(Value):
    label: Label


class Ruling(Value):
    claim: Text = Field(min_length=1, max_length=LONGEST_CLAIM)
    rating: Literal["False", "True", "Misleading", "Partly true", "Satire", "Unproven"]
    note: Text = Field("", max_length=LONGEST_CLAIM)


def report_routes(history: History, bank: Bank, archive: Archive, follow_up: FollowUp) -> APIRouter:
    routes = APIRouter(prefix="/api/history")

    @routes.get("")
    def recent(skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> list[Listed]:
        """A hundred checks, the newest first."""
        return history.recent(skip)

    @routes.delete("", status_code=204)
    def delete_all() -> None:
        history.delete(None)

    @routes.get("/{entry_id}")
    def entry(entry_id: str) -> Entry:
        """Its `label` is what the bank holds now."""
        if found := history.get(entry_id):
            with suppress(DkfndError):
                example = bank.example_of(found.item)
                return found.model_copy(update={"label": example and example.label})
            return found
        raise HTTPException(404, "That check is not in the history.")

    @routes.delete("/{entry_id}", status_code=204)
    def delete(entry_id: str) -> None:
        history.delete(entry(entry_id).id)

    @routes.get("/{entry_id}/as/{form}", response_class=Response)
    def export(entry_id: str, form: Literal["markdown", "json", "claimreview"]) -> Response:
        return Response(FORMATS[form](entry(entry_id).report), media_type=_MEDIA[form])

    def answered(entry_id: str, asked: Question) -> Answer:
        answer = follow_up(entry(entry_id).report, asked.question, about_the_report=asked.about_the_report)
        if answer:
            history.add_exchange(entry_id, Exchange(question=asked.question, answer=answer))
        return Answer(answer=answer)

    @routes.post("/{entry_id}/ask")
    def ask(entry_id: str, asked: Question) -> Answer:
        """Answers from that report alone."""
        return answered(entry_id, asked)

    @routes.post("/{entry_id}/ask/stream", response_class=EventSourceResponse)
    def ask_aloud(entry_id: str, asked: Question) -> EventSourceResponse:
        """The same, as events: each `token` that a served LLM writes, then the `answer`, which has the last word."""
        entry(entry_id)
        return told_as_events(lambda: {"type": "answer", **answered(entry_id, asked).model_dump()})

    @routes.delete("/{entry_id}/label")
    def unlabel(entry_id: str) -> Entry:
        """Takes the item out of the bank."""
        if example := bank.example_of(entry(entry_id).item):
            bank.remove([example.item.id])
        return entry(entry_id)

    @routes.post("/{entry_id}/label")
    def label(entry_id: str, mark: Mark) -> Entry:
        """Adds the item to the server's bank of examples, with what it really is."""
        item = entry(entry_id).item
        if item.is_link:
            raise InputError("That page was not read, so it cannot be an example.")
        bank.mark(Example(item=item, label=mark.label))
        return entry(entry_id)

    @routes.post("/{entry_id}/ruling")
    def rule(entry_id: str, ruling: Ruling) -> Review:
        """Adds an editor's ruling to the archive of fact-checks, in place of an earlier one on the same claim."""
        entry(entry_id)
        if not has_words(ruling.claim):
            raise InputError("A ruling needs the claim that it is about.")
        today = datetime.date.today().isoformat()
        review = Review(claim=ruling.claim, rating=ruling.rating, summary=ruling.note, date=today, publisher=OWN_DESK)
        archive.add([review])
        return review

    return routes
