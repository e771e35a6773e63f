"""The rows that ask what speed costs in the LLM's answers. Their items come with evidence."""

import statistics
from collections.abc import Sequence
from typing import Any

from dkfnd.evals.benchmark.costs import Figures
from dkfnd.graph.detector import Detector
from dkfnd.item import NewsItem
from dkfnd.prompts.claim import is_it_true
from dkfnd.tools.llm.local import LocalModel
from dkfnd.tools.models import cores


def agreement(items: Sequence[NewsItem], options: Figures) -> Figures:
    """How often the paper's determination prompt gets one verdict in integers and in floats."""
    llm = Detector(**options).parts.llm.name
    greedy = {"preset": "paper", "llm": llm, "search": "none", "temperature": 0, "max_new_tokens": 8}
    fast, exact = (Detector(**greedy, int8=int8).check_many(items) for int8 in (True, False))
    same = sum(one.verdict == other.verdict for one, other in zip(fast, exact, strict=True))
    gaps = [abs((one.p_fake or 0) - (other.p_fake or 0)) for one, other in zip(fast, exact, strict=True)]
    called_fake = sum(report.verdict == "fake" for report in exact)
    return {"items": len(items), "same": same, "called_fake": called_fake, "mean_gap_in_p": statistics.fmean(gaps)}


def odds(items: Sequence[NewsItem], options: Figures) -> Figures:
    """The default preset's question to the LLM, against stock transformers in bfloat16."""
    llm = Detector(**options).parts.llm
    assert isinstance(llm, LocalModel), "only a local LLM gives scores"
    prompts = [is_it_true(item.article, [passage.text for passage in item.evidence[:3]]) for item in items]
    fast = [llm.odds_of_no(prompt) for prompt in prompts]

    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    @torch.inference_mode()
    def stock(name: str, texts: Sequence[str]) -> list[float]:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
        no, yes = (tokenizer.encode(word, add_special_tokens=False)[0] for word in ("No", "Yes"))
        found = []
        for text in texts:
            turn = [{"role": "user", "content": text}]
            tokens: Any = tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_tensors="pt")
            logits = model(**tokens, logits_to_keep=1).logits[0, -1].float()
            found.append(float(logits[no] - logits[yes]))
        return found

    texts = [llm.render(prompt) for prompt in prompts]
    exact = cores.run(lambda: stock(llm.name.removeprefix("hf:"), texts))
    pairs = list(zip(fast, exact, strict=True))
    return {
        "items": len(items),
        "same": sum((one > 0) == (other > 0) for one, other in pairs),
        "called_false": sum(other > 0 for other in exact),
        "mean_gap_in_log_odds": statistics.fmean(abs(one - other) for one, other in pairs),
    }
