"""An HTTP server on loopback that answers from a script."""

import json
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from support import shared


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_after: int | None = None


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    json: object


def recorded(name):
    record = json.loads(shared(f"replies/{name}.json").read_text(encoding="utf-8"))
    body = record["json"] if "json" in record else record["text"].encode()
    return Reply(body, record["status"], record["headers"])


def wikipedia_page(title, extract):
    return Reply({"query": {"pages": [{"title": title, "index": 1, "extract": extract}]}})


def page(body, **headers):
    return Reply(body, headers={"content-type": "text/html", **headers})


def completion(text):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    return Reply({"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]})


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server(ThreadingHTTPServer):
    """Gives each of `replies` in turn, then repeats the last. A reply may be a function of the request."""

    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients that hang up are part of the tests."""


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        sent = sent if "json" in self.headers.get("content-type", "json").partition(";")[0] else b""
        request = Request(address.path, dict(parse_qsl(address.query)), self.headers, json.loads(sent or "null"))
        self.server.requests.append(request)
        reply = self.server.replies[min(len(self.server.requests), len(self.server.replies)) - 1]
        reply = reply(request) if callable(reply) else reply
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {
            "content-type": "application/json",
            **reply.headers,
            "content-length": len(body),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: reply.cut_after])

    do_GET = do_POST = answer  # noqa: N815

    def log_message(self, *_):
        pass
