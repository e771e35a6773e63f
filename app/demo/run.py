"""`dkfnd demo`: the bundled items, through the real graph and real models."""

from collections.abc import Mapping
from typing import Any

from dkfnd.app.commands.check import check_and_show
from dkfnd.app.demo.data import demo_items, demo_options
from dkfnd.app.terminal import say
from dkfnd.graph.detector import Detector


def run_demo(options: Mapping[str, Any], *, as_json: bool) -> None:
    say("The demo's news is model-written, and its country and people are invented.", "")
    with demo_options() as bundled:
        detector, items = Detector(**bundled, **options), demo_items()
        for number, (item, label) in enumerate(items, start=1):
            say(f"{number}/{len(items)} {item.title}. {item.text} (Written to be {label}.)", "bold")
            report = check_and_show(detector, item, "json" if as_json else "text")
            if report.verdict in ("fake", "real") and report.verdict != label:
                lesson = " Examples know style, and cannot check a fact." if report.basis == "examples" else ""
                say(f"That verdict is wrong: the item was written to be {label}.{lesson}", "yellow")
