"""The FastAPI application."""

import threading
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from dkfnd.app.server.check_queue import BusyError, CheckQueue, Models
from dkfnd.app.server.checks import check_routes
from dkfnd.app.server.guard import MAX_BODY_BYTES, Guard
from dkfnd.app.server.history import History
from dkfnd.app.server.page_wording import wording_module
from dkfnd.app.server.reports import report_routes
from dkfnd.errors import DkfndError, InputError, describe_problems
from dkfnd.graph.detector import Detector
from dkfnd.item import NewsItem
from dkfnd.report import Value
from dkfnd.tools.examples.bank import Bank

# Marks go here where the examples are a file, or there are none.
SPARE_BANK = "marked"
_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class Health(Value):
    status: str = "ok"
    models: Models
    checks: int


class Setup(Value):
    """What the page tells its user. Marks go to `bank`, which the inside learns from if `bank_in_use`."""

    preset: str
    sources: list[str]
    examples: int
    bank: str
    bank_in_use: bool
    archive_in_use: bool
    samples: list[NewsItem]
    max_bytes: int


def create_app(
    detector: Detector, history: History, samples: Sequence[NewsItem] = (), names: Collection[str] = ()
) -> FastAPI:
    queue, settings, examples = CheckQueue(detector), detector.options.settings, detector.options.examples
    bank = examples if isinstance(examples, Bank) else Bank(settings.home, SPARE_BANK)
    page = {file.name: file.read_bytes() for file in files("dkfnd.app.server").joinpath("page").iterdir()}
    page["wording.js"] = wording_module().encode()

    @asynccontextmanager
    async def running(_: FastAPI) -> AsyncIterator[None]:
        threading.Thread(target=queue.load_models, daemon=True).start()
        yield
        queue.close()

    # FastAPI's own documentation pages load their scripts from other sites.
    app = FastAPI(title="dkfnd", version=version("dkfnd"), lifespan=running, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, names=names, token=settings.token.get_secret_value() if settings.token else None)
    app.add_exception_handler(DkfndError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    app.include_router(check_routes(queue, history))
    app.include_router(report_routes(history, bank, detector.parts.archive.archive, detector.parts.follow_up))

    @app.get("/health")
    async def health() -> Health:
        """`checks` counts those running and waiting."""
        return Health(models=queue.models, checks=queue.admitted)

    @app.get("/api/setup")
    def setup() -> Setup:
        return Setup(
            preset=settings.preset,
            sources=[source.name for source in detector.parts.sources],
            examples=len(bank.examples() if bank is examples else examples() if examples else ()),
            bank=bank.name,
            bank_in_use=bank is examples,
            archive_in_use=detector.parts.asks_the_archive,
            samples=list(samples),
            max_bytes=MAX_BODY_BYTES,
        )

    @app.get("/", include_in_schema=False)
    @app.get("/page/{name}", include_in_schema=False)
    async def page_file(name: str = "index.html") -> Response:
        if name not in page:
            raise HTTPException(404)
        return Response(page[name], media_type=_MEDIA.get(name.rpartition(".")[2]))

    return app


async def _refused(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return JSONResponse({"detail": describe_problems(error.errors())}, 422)
    if isinstance(error, BusyError):
        return JSONResponse({"detail": str(error)}, 429, {"Retry-After": "2"})
    return JSONResponse({"detail": str(error)}, 422 if isinstance(error, InputError) else 503)
