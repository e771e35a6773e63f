"""The row for a served LLM."""

import json
import multiprocessing
import time
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from dkfnd.evals.benchmark.costs import Figures, costs, timed
from dkfnd.graph.detector import Detector
from dkfnd.item import Evidence, NewsItem

_SERVER_SECONDS = 0.2


class _SlowModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        time.sleep(_SERVER_SECONDS)
        message = {"role": "assistant", "content": "[This is real news] The documents agree."}
        body = json.dumps({"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


def served(items: Sequence[NewsItem], options: Figures) -> Figures:
    """Sixteen requests at once against one, on a loopback server that answers after 200 ms."""
    given = [item.model_copy(update={"evidence": item.evidence or (Evidence(text="It is so."),)}) for item in items]
    with _Server(("127.0.0.1", 0), _SlowModel) as server:
        # In this process, it would take the interpreter's time from the side that is being measured.
        process = multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True)
        process.start()

        def run(concurrency: int) -> Figures:
            address = f"http://127.0.0.1:{server.server_port}/v1"
            detector = Detector(preset="paper", llm="openai:m", llm_url=address, search="none", concurrency=concurrency)
            detector.check(given[0])
            return costs(*timed(lambda: detector.check_many(given)))

        one, sixteen = run(1), run(16)
        process.terminate()
    return {"one": one, "sixteen": sixteen, "times": one["seconds"] / sixteen["seconds"]}
