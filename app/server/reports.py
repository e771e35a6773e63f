"""The routes of a kept report: reading, asking about, marking, exporting and deleting it."""

import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from dkfnd.app.commands.check import FORMATS
from dkfnd.app.server.history import Entry, Exchange, History, Listed
from dkfnd.errors import InputError
from dkfnd.item import Example, Label, Text, has_words
from dkfnd.report import Value
from dkfnd.tools.examples.bank import Bank
from dkfnd.tools.factchecks.archive import OWN_DESK, Archive
from dkfnd.tools.presenting.follow_up import answer_from
from dkfnd.tools.readers.reviews import LONGEST_CLAIM, Review

_MEDIA = {"markdown": "text/markdown", "json": "application/json", "claimreview": "application/ld+json"}


class Question(Value):
    question: Text


class Answer(Value):
    answer: str | None = Field(description="Null if the message is no question about the report, but a new item.")


class Mark(Value):
    label: Label


class Ruling(Value):
    claim: Text = Field(min_length=1, max_length=LONGEST_CLAIM)
    rating: Literal["False", "True", "Misleading", "Partly true", "Satire", "Unproven"]
    note: Text = Field("", max_length=LONGEST_CLAIM)


def report_routes(history: History, bank: Bank, archive: Archive) -> APIRouter:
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
        if found := history.get(entry_id):
            return found
        raise HTTPException(404, "That check is not in the history.")

    @routes.delete("/{entry_id}", status_code=204)
    def delete(entry_id: str) -> None:
        history.delete(entry(entry_id).id)

    @routes.get("/{entry_id}/as/{form}", response_class=Response)
    def export(entry_id: str, form: Literal["markdown", "json", "claimreview"]) -> Response:
        return Response(FORMATS[form](entry(entry_id).report), media_type=_MEDIA[form])

    @routes.post("/{entry_id}/ask")
    def ask(entry_id: str, asked: Question) -> Answer:
        """Answers from that report alone."""
        if answer := answer_from(entry(entry_id).report, asked.question):
            history.add_exchange(entry_id, Exchange(question=asked.question, answer=answer))
        return Answer(answer=answer)

    @routes.post("/{entry_id}/label")
    def label(entry_id: str, mark: Mark) -> Entry:
        """Adds the item to the server's bank of examples, with what it really is."""
        item = entry(entry_id).item
        if item.is_link:
            raise InputError("That page was not read, so it cannot be an example.")
        bank.mark(Example(item=item, label=mark.label))
        history.set_label(entry_id, mark.label)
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
