"""A GPU's half precision and padded batches against the CPU's full precision, on models with random weights."""

import json

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from dkfnd import Detector, NewsItem
from dkfnd.prompts.claim import ruling_on
from dkfnd.prompts.determine import VerdictPrompts
from dkfnd.tools.kg.dataset import Dataset
from dkfnd.tools.kg.train import Recipe, train
from dkfnd.tools.llm.base import Sampling
from dkfnd.tools.llm.local import LocalModel
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.encoder import Encoder
from dkfnd.tools.models.pairs import CrossEncoder
from dkfnd.tools.storage.cache import Cache

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")

TEXTS = ["The dam stands.", "Engineers looked at the dam twice during the night, and found no cracks.", "Oslo"]
SIZE = {
    "vocab_size": 259,
    "hidden_size": 128,
    "num_hidden_layers": 6,
    "num_attention_heads": 2,
    "intermediate_size": 256,
}


def saved(folder, kind, config):
    letters = ["<pad>", "<s>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    backend = Tokenizer(models.BPE({letter: number for number, letter in enumerate(letters)}, []))
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 1))
    tokenizer = transformers.TokenizersBackend(
        tokenizer_object=backend, pad_token="<pad>", sep_token="</s>", eos_token="</s>"
    )
    tokenizer.chat_template = "{{ messages[0].content }}\n"
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    kind.from_config(config).save_pretrained(folder)
    return str(folder)


def test_styles_agree(tmp_path):
    folder = saved(tmp_path, transformers.AutoModel, transformers.RobertaConfig(**SIZE, pad_token_id=0))
    batched = np.stack([pooled.whole for pooled in Encoder(folder, "cuda")._encode(TEXTS, exact=False)])
    alone = np.stack([Encoder(folder, "cpu").style(text).whole for text in TEXTS])
    assert np.linalg.norm(batched - alone) < 0.03 * np.linalg.norm(alone)


def test_pair_scores_agree(tmp_path):
    relative = {
        "relative_attention": True,
        "position_buckets": 256,
        "share_att_key": True,
        "pos_att_type": ["p2c", "c2p"],
    }
    config = transformers.DebertaV2Config(
        **SIZE, **relative, pooler_hidden_size=128, num_labels=3, initializer_range=0.1
    )
    folder, pairs = (
        saved(tmp_path, transformers.AutoModelForSequenceClassification, config),
        [(t, TEXTS[0]) for t in TEXTS],
    )
    on_gpu, on_cpu = (
        np.array([[*s.logits.values(), *s.states.ravel()] for s in CrossEncoder(folder, "", d)(pairs)])
        for d in ("cuda", "cpu")
    )
    assert np.linalg.norm(on_gpu - on_cpu) < 0.1 * np.linalg.norm(on_cpu)


def test_an_llms_odds_agree_and_its_batched_replies_keep_their_format(tmp_path):
    config = transformers.LlamaConfig(**SIZE, max_position_embeddings=4096, eos_token_id=2)
    folder, sampling = saved(tmp_path, transformers.AutoModelForCausalLM, config), Sampling(0, 50, 1, 40, 0)
    on_gpu, on_cpu = (LocalModel(folder, sampling, device=d, context=None, integers=False) for d in ("cuda", "cpu"))
    prompt = VerdictPrompts(256).from_evidence(NewsItem(text=TEXTS[0]), TEXTS[1:])
    assert on_gpu.decide(prompt).p_fake == pytest.approx(on_cpu.decide(prompt).p_fake, abs=0.02)
    questions = [ruling_on(text, [], "", may_search=False) for text in TEXTS]
    questions = [
        type(q)(q.prompt, {"type": "array", "items": {"enum": ["a", "b"]}, "minItems": 1}, list) for q in questions
    ]
    assert all(set(answer) <= {"a", "b"} for answer in on_gpu.answer(questions))


@pytest.mark.parametrize("averaged_here", [True, False])
def test_sentence_vectors_agree(tmp_path, averaged_here):
    folder = saved(tmp_path, transformers.AutoModel, transformers.BertConfig(**SIZE))
    if averaged_here:
        (tmp_path / "1_Pooling").mkdir()
        modules = [{"type": f"sentence_transformers.models.{name}"} for name in ("Transformer", "Pooling")]
        (tmp_path / "modules.json").write_text(json.dumps(modules))
        (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_mean_tokens": true}')
        (tmp_path / "sentence_bert_config.json").write_text('{"max_seq_length": 128}')
    on_gpu, on_cpu = (SentenceVectors(folder, d, Cache(tmp_path), integers=True).encode(TEXTS) for d in ("cuda", "cpu"))
    assert np.array_equal((on_gpu @ on_cpu.T).argmax(axis=1), [0, 1, 2])
    assert (on_gpu * on_cpu).sum(axis=1).min() > 0.99


def test_a_graph_trains_alike():
    triples = np.array([[head, step, (head + step + 1) % 40] for head in range(40) for step in range(3)])
    dataset = Dataset([*map(str, range(40))], "abc", {"train": triples, "valid": triples[::7], "test": triples[::5]})
    on_gpu, on_cpu = (train(dataset, Recipe(width=32), torch.device(d))[1]["test_mrr"] for d in ("cuda", "cpu"))
    assert on_gpu == pytest.approx(on_cpu, abs=0.02)
    assert on_gpu > 0.9


def test_the_whole_graph_runs_there(tmp_path):
    labels = dict(enumerate(("entailment", "neutral", "contradiction")))
    classifier = transformers.AutoModelForSequenceClassification
    entailment = saved(tmp_path / "entailment", classifier, transformers.BertConfig(**SIZE, id2label=labels))
    reranker = saved(tmp_path / "reranker", classifier, transformers.BertConfig(**SIZE, num_labels=1))
    detector = Detector(entailment=entailment, reranker=reranker, device="cuda", search="none", force=True)
    items = [{"text": f"The dam at Orrin is {metres} metres high.", "evidence": TEXTS[:2]} for metres in range(30, 38)]
    allocations = torch.cuda.memory_stats().get("allocation.all.allocated", 0)
    reports = detector.check_many(items)
    assert torch.cuda.memory_stats()["allocation.all.allocated"] > allocations
    assert all(report.verdict in ("fake", "real") and report.outside.evidence for report in reports)
