"""Opens the language model that the settings name."""

import os

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from dkfnd.errors import InputError
from dkfnd.settings import Settings
from dkfnd.tools.llm.base import LanguageModel, Sampling
from dkfnd.tools.llm.chat import ChatModel
from dkfnd.tools.llm.local import LocalModel


def open_llm(llm: str | BaseChatModel, settings: Settings) -> LanguageModel:
    if isinstance(llm, BaseChatModel):
        return ChatModel(llm, max_new_tokens=settings.max_new_tokens, context=settings.llm_context)
    sampling = Sampling(settings.temperature, settings.top_k, settings.top_p, settings.max_new_tokens, settings.seed)
    kind, _, model = llm.partition(":")
    if kind == "hf" and model:
        return LocalModel(model, sampling, device=settings.device, context=settings.llm_context, integers=settings.int8)
    if kind != "openai" or not model:
        raise InputError(f"Cannot use the LLM {llm!r}; write hf:MODEL, or openai:MODEL with --llm-url.")
    if settings.llm_url is None:
        raise InputError(f"{llm} needs --llm-url, such as http://localhost:8000/v1 or https://api.openai.com/v1.")
    key = served_key(settings)

    from dkfnd.tools.llm.served import ServedModel

    return ServedModel(
        model, settings.llm_url, key, sampling, context=settings.llm_context, timeout=settings.llm_timeout
    )


def served_key(settings: Settings) -> SecretStr | None:
    if settings.llm_key or not settings.llm_url or settings.llm_url.host != "api.openai.com":
        return settings.llm_key
    if not (given := os.environ.get("OPENAI_API_KEY", "").strip()):
        raise InputError("OpenAI needs a key; set OPENAI_API_KEY or DKFND_LLM_KEY.")
    return SecretStr(given)
