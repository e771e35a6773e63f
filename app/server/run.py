"""Starts the server."""

import socket
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from dkfnd.app.server.guard import is_loopback
from dkfnd.app.terminal import say
from dkfnd.errors import DkfndError, InputError
from dkfnd.item import NewsItem
from dkfnd.settings import Settings

_SHORTEST_TOKEN = 16
_SAMPLES = (
    NewsItem(text="Marie Curie won Nobel Prizes in both physics and chemistry."),
    NewsItem(text="The Eiffel Tower was built in 1925."),
    NewsItem(text="Nelson Mandela never served as president of South Africa."),
)


def run_server(options: Mapping[str, Any], *, host: str, port: int, names: Sequence[str], demo: bool) -> None:
    settings = Settings.of(**options)
    token = settings.token.get_secret_value() if settings.token else ""
    if not all(map(is_loopback, [host, *names])) and len(token) < _SHORTEST_TOKEN:
        raise InputError(f"Others could reach this server, so set DKFND_TOKEN to {_SHORTEST_TOKEN} or more characters.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise DkfndError(f"Cannot listen on {host}, port {port} ({error.strerror}); choose another --port.") from None

    import uvicorn

    from dkfnd.app.demo import data
    from dkfnd.app.server.api import create_app
    from dkfnd.app.server.history import History
    from dkfnd.app.server.protocol import WithHeaderDeadline
    from dkfnd.graph.detector import Detector

    with listener, ExitStack() as stack:
        if demo:
            bundled = stack.enter_context(data.demo_options(settings.home / "demo-factchecks.sqlite"))
            options = {**bundled, "examples": data.demo_bank(settings.home), **options}
        history = History(settings.home, "demo-history" if demo else "history")
        samples = [item for item, _ in data.demo_items()] if demo else _SAMPLES
        app = create_app(Detector(**options), history, samples, [host, *names])
        say(f"dkfnd is at http://{f'[{host}]' if ':' in host else host}:{port}/ (Ctrl-C stops it)", "bold")
        config = uvicorn.Config(
            app,
            http=WithHeaderDeadline,
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=2,
            server_header=False,
        )
        uvicorn.Server(config).run([listener])
