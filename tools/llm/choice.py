"""Opens the language model that the settings name."""

import os
import re
from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from dkfnd.errors import InputError
from dkfnd.settings import Settings
from dkfnd.tools.llm.base import LanguageModel, Sampling
from dkfnd.tools.llm.chat import ChatModel
from dkfnd.tools.llm.local import LocalModel

_FORMS = "write hf:MODEL, openai:MODEL with --llm-url, or one of LangChain's, such as anthropic:MODEL"


def open_llm(llm: str | BaseChatModel, settings: Settings) -> LanguageModel:
    if isinstance(llm, BaseChatModel):
        return ChatModel(llm, max_new_tokens=settings.max_new_tokens, context=settings.llm_context)
    sampling = Sampling(settings.temperature, settings.top_k, settings.top_p, settings.max_new_tokens, settings.seed)
    kind, _, model = llm.partition(":")
    if kind == "hf" and model:
        return LocalModel(model, sampling, device=settings.device, context=settings.llm_context, integers=settings.int8)
    if not model:
        raise InputError(f"Cannot use the LLM {llm!r}; {_FORMS}.")
    if kind != "openai":
        return open_llm(_by_langchain(kind, model, settings), settings)
    if settings.llm_url is None:
        raise InputError(f"{llm} needs --llm-url, such as http://localhost:8000/v1 or https://api.openai.com/v1.")
    key = served_key(settings)

    from dkfnd.tools.llm.served import ServedModel

    return ServedModel(
        model, settings.llm_url, key, sampling, context=settings.llm_context, timeout=settings.llm_timeout
    )


def _by_langchain(provider: str, model: str, settings: Settings) -> BaseChatModel:
    """It takes its key from the provider's own variable. Its errors may repeat that, so only their kind is told."""
    from langchain.chat_models import init_chat_model

    address: dict[str, Any] = {"base_url": str(settings.llm_url)} if settings.llm_url else {}
    try:
        chat: BaseChatModel = init_chat_model(model, model_provider=provider, **address)
    except ImportError as error:
        package = re.search(r"langchain[-_][\w-]+", str(error))
        cure = f"pip install {package[0].replace('_', '-')}" if package else "install its LangChain package"
        raise InputError(f"The provider {provider} is not installed; {cure}.") from None
    except Exception as error:  # noqa: BLE001 - each provider has its own types
        cure = _FORMS if "Unsupported" in str(error) else "set the provider's own variable for its key"
        raise InputError(f"Cannot use the LLM {provider}:{model} ({type(error).__name__}); {cure}.") from None
    return chat


def served_key(settings: Settings) -> SecretStr | None:
    if settings.llm_key or not settings.llm_url or settings.llm_url.host != "api.openai.com":
        return settings.llm_key
    if not (given := os.environ.get("OPENAI_API_KEY", "").strip()):
        raise InputError("OpenAI needs a key; set OPENAI_API_KEY or DKFND_LLM_KEY.")
    return SecretStr(given)
