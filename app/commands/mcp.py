"""`dkfnd mcp`: the check and the archive's search, over standard input. A caller gives text, and never a setting."""

import asyncio
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Annotated, Any

from pydantic import Field

from dkfnd.errors import DkfndError, InputError
from dkfnd.graph.detector import Detector
from dkfnd.graph.presets.default import search_archive
from dkfnd.graph.tool import DESCRIPTION, NAME, Arguments
from dkfnd.tools.presenting.brief import as_brief


def run_mcp(options: Mapping[str, Any]) -> None:
    try:
        from mcp.server import MCPServer
        from mcp.server.mcpserver.exceptions import ToolError
    except ImportError:
        raise InputError("The Model Context Protocol needs its extra; pip install 'dkfnd[mcp]'.") from None

    detector, server = Detector(**options), MCPServer("dkfnd", version=version("dkfnd"), log_level="WARNING")
    places, fields = asyncio.Semaphore(detector.parts.concurrency), Arguments.model_fields

    @contextmanager
    def named_failures() -> Iterator[None]:
        try:
            yield
        except DkfndError as error:
            raise ToolError(str(error)) from None

    @server.tool(NAME, description=DESCRIPTION)
    async def check(
        text: Annotated[str, Field(description=fields["text"].description)],
        title: Annotated[str, Field(description=fields["title"].description)] = "",
        date: Annotated[str, Field(description=fields["date"].description)] = "",
    ) -> dict[str, Any]:
        async with places:
            with named_failures():
                return as_brief(await detector.acheck({"text": text, "title": title, "date": date}))

    @server.tool(description="Finds the earlier fact-checks in the archive that are nearest to a claim or a post.")
    async def search_fact_checks(text: str, limit: Annotated[int, Field(ge=1, le=20)] = 5) -> dict[str, Any]:
        async with places:
            with named_failures():
                return {"checks": await asyncio.to_thread(search_archive, detector.parts, text, limit)}

    def load_models() -> None:
        with suppress(DkfndError):  # the first check tells its caller
            detector.load_models()

    threading.Thread(target=load_models, daemon=True).start()
    server.run("stdio")
