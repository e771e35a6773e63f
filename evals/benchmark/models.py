"""The rows that run in this process. Models are loaded before any clock starts.

Baselines run on the thread that owns the cores, as any other thread would be slowed by its workers.
"""

import math
import statistics
from collections.abc import Sequence
from typing import Any
from unittest.mock import patch

from dkfnd.evals.benchmark.costs import Figures, costs, timed
from dkfnd.graph.detector import Detector
from dkfnd.item import NewsItem
from dkfnd.tools.llm.local import LocalModel
from dkfnd.tools.models import cores

_STOCK_PROMPTS = 13


def _loaded(**options: Any) -> Detector:
    detector = Detector(**options)
    detector.load_models()
    return detector


def latency(items: Sequence[NewsItem], options: Figures) -> Figures:
    """One item at a time, as a person waits for it."""
    detector = _loaded(**options)
    reports, seconds = timed(lambda: [detector.check(item) for item in items])
    waits = [report.run.seconds for report in reports]
    return {"median": statistics.median(waits), "longest": max(waits), **costs(reports, seconds)}


def examples(items: Sequence[NewsItem], options: Figures) -> Figures:
    """The examples alone, against the bare encoder in a plain float32 loop."""
    detector = _loaded(**{**options, "search": "none"})
    detector.check("This one loads the encoder.")
    reports, seconds = timed(lambda: detector.check_many(items))
    ours = costs(reports, seconds)

    import torch
    from transformers import AutoModel, AutoTokenizer

    name = detector.parts.encoder.name
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = cores.run(lambda: AutoModel.from_pretrained(name, dtype=torch.float32))

    @torch.inference_mode()
    def loop() -> None:
        for item in items:
            model(**tokenizer(item.article, truncation=True, max_length=256, return_tensors="pt"))

    plain = timed(lambda: cores.run(loop))[1]
    overhead = ours["seconds"] / ours["model_seconds"] - 1
    return {"dkfnd": ours, "plain_seconds": plain / len(items), "times": plain / seconds, "overhead": overhead}


def stock(items: Sequence[NewsItem], options: Figures) -> Figures:
    """Both presets, against the paper's prompts one by one through ChatHuggingFace over a bfloat16 pipeline.

    The stock run, being slow, gets an even sample of the prompts.
    """
    usual = _loaded(**options)
    default = costs(*timed(lambda: usual.check_many(items)))
    paper = _loaded(**{"llm": usual.parts.llm.name, "encoder": usual.parts.encoder.name, **options, "preset": "paper"})
    prompts: list[str] = []
    render = LocalModel.render

    def recording(llm: LocalModel, prompt: Any) -> str:
        prompts.append(text := render(llm, prompt))
        return text

    with patch.object(LocalModel, "render", recording):
        tuned = costs(*timed(lambda: paper.check_many(items)))

    from langchain_huggingface import ChatHuggingFace, HuggingFacePipeline
    from transformers import pipeline

    settings, name = paper.options.settings, paper.parts.llm.name.removeprefix("hf:")
    sampling = settings.model_dump(include={"max_new_tokens", "temperature", "top_k", "top_p"})
    sampling |= {"return_full_text": False, "do_sample": True}
    generator: Any = cores.run(lambda: pipeline("text-generation", name, dtype="bfloat16", **sampling))
    chat = ChatHuggingFace(llm=HuggingFacePipeline(pipeline=generator, model_id=name), model_id=name)
    step = math.ceil(len(prompts) / _STOCK_PROMPTS)
    sample = sorted(prompts, key=len)[step // 2 :: step]
    replies, seconds = timed(lambda: cores.run(lambda: [chat.invoke(prompt).text for prompt in sample]))
    tokens = sum(len(generator.tokenizer.encode(text)) for text in (*sample, *replies))
    calls = len(prompts) / len(items)
    seconds *= calls / len(sample)
    plain = {"seconds": seconds, "llm_calls": calls, "llm_tokens": tokens * calls / len(sample), "sample": len(sample)}
    times = {"paper": seconds / tuned["seconds"], "default": seconds / default["seconds"]}
    return {"default": default, "paper": tuned, "stock": plain, "times": times}
