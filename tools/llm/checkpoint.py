"""A Hugging Face chat model in memory, with its tokenizer."""

import re
from collections.abc import Sequence
from typing import cast

from llguidance.hf import from_tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer, TokenizersBackend

from dkfnd.errors import ModelUnavailableError
from dkfnd.tools.llm.decoding import Decoder, Guide
from dkfnd.tools.models.hub import running
from dkfnd.tools.models.packing import load_packed
from dkfnd.tools.text.passages import CHARACTERS_A_TOKEN_AT_MOST


class ChatCheckpoint:
    def __init__(self, name: str, folder: str, device: str | None, *, integers: bool) -> None:
        self.tokenizer = cast(TokenizersBackend, AutoTokenizer.from_pretrained(folder, trust_remote_code=False))
        if not self.tokenizer.chat_template:
            raise ModelUnavailableError(f"{name} is not a chat model; give --llm an instruction-tuned one.")
        # A tokenizer may be saved with these on, and would then drop text without a word.
        self.tokenizer.backend_tokenizer.no_truncation()
        self.tokenizer.backend_tokenizer.no_padding()
        self._name = name
        self.model = load_packed(AutoModelForCausalLM, folder, device, integers=integers)
        self._decode = Decoder(self.model)
        config = self.model.config.get_text_config()
        # Zephyr states 32,768 positions, but attends to the last 4,096 only.
        window = getattr(config, "sliding_window", None) if not getattr(config, "layer_types", None) else None
        self.context: int = window or getattr(config, "max_position_embeddings", 2048)
        self.vocabulary = from_tokenizer(self.tokenizer, n_vocab=max(config.vocab_size, len(self.tokenizer)))
        ends = self.model.generation_config.eos_token_id or []
        self.stops = sorted({*self.tokenizer.all_special_ids, *([ends] if isinstance(ends, int) else ends)})
        markers = [token.content for token in self.tokenizer.added_tokens_decoder.values() if token.special]
        self._markers = re.compile("|".join(map(re.escape, markers)) or r"(?!)")

    def count(self, text: str) -> int:
        return len(self._encode(text))

    def cut(self, text: str, tokens: int) -> str:
        opening = text[: tokens * CHARACTERS_A_TOKEN_AT_MOST]
        offsets = self.tokenizer.backend_tokenizer.encode(opening, add_special_tokens=False).offsets
        return opening[: offsets[tokens][0]] if len(offsets) > tokens else opening

    def conversation(self, prompt: str, reply_opening: str = "") -> list[int]:
        """The tokens of one user turn and the start of the reply. The prompt cannot spell a special token."""
        message = {"role": "user", "content": self._markers.sub(" ", prompt)}
        text = self.tokenizer.apply_chat_template(
            [message], tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return self._encode(f"{text}{reply_opening}")

    def to_text(self, tokens: list[int]) -> str:
        return self.vocabulary.decode_str(tokens)

    def run(self, prompts: Sequence[list[int]], guides: Sequence[Guide]) -> None:
        with running(self._name, "--llm"):
            self._decode(prompts, guides)

    def _encode(self, text: str) -> list[int]:
        return list(self.tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids)
