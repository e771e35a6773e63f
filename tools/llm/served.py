"""A model behind any OpenAI-compatible server."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import openai
from langchain_core.messages import AIMessage, BaseMessage
from langchain_openai import ChatOpenAI
from pydantic import HttpUrl, SecretStr

from dkfnd.errors import ModelUnavailableError, ReplyError, StoppedError
from dkfnd.prompts.reply import object_schema
from dkfnd.tools.llm.base import Sampling
from dkfnd.tools.llm.chat import QUIET, ChatModel, Live, is_cut_in_its_thinking, relayed
from dkfnd.tools.runtime.retries import Setback, asked_wait, retried

T = TypeVar("T")

_PATIENCE = 120
_ROOM_TO_THINK = 12
_SELDOM_TAKEN = frozenset({"response_format", "logprobs", "top_k", "reasoning_effort", "chat_template_kwargs"})
_NO_CREDIT = re.compile(r"insufficient.quota|billing|credit|balance", re.IGNORECASE)
_BAD_KEY = re.compile(r"api.?key", re.IGNORECASE)
_FILTERED = re.compile(r"content.(?:filter|policy|management)", re.IGNORECASE)


class _CannotStreamError(Exception):
    """The stream was empty or cut short, so the reply is asked for whole."""


class ServedModel(ChatModel):
    """The first try is the prompt as it stands. Later tries also ask the server to enforce the format."""

    def __init__(
        self,
        model: str,
        url: HttpUrl,
        key: SecretStr | None,
        sampling: Sampling,
        *,
        context: int | None,
        timeout: float,
    ) -> None:
        client = ChatOpenAI(
            model=model,
            base_url=str(url),
            # Always given, or the client would send OPENAI_API_KEY to whatever server this is.
            api_key=key or SecretStr("none"),
            timeout=timeout,
            # The client's own pauses would go on after a check is stopped.
            max_retries=0,
            use_responses_api=False,
        )
        super().__init__(client, max_new_tokens=sampling.max_new_tokens, context=context)
        self.name = f"openai:{model}"
        self._server = f"{url.host}:{url.port}"
        self._identity = f"{self.name} {url} {sampling} {context}"
        self._sampling = sampling
        self._refused: set[str] = set()
        self._thinks = False

    @property
    def identity(self) -> str:
        return self._identity

    def _send(self, messages: list[BaseMessage], schema: dict[str, Any], attempt: int, live: Live) -> AIMessage:
        """Servers differ in the options that they take. One that is refused is left out, and never put back."""
        refused = set(self._refused)
        while True:
            options = {name: part for name, part in self._options(schema, attempt).items() if name not in refused}
            if "max_tokens" in options:
                del options["max_completion_tokens"]
            body = {key: value for part in options.values() for key, value in part.items()}
            try:
                reply = self._post(messages, body, None if "stream" in refused else live)
            except _CannotStreamError:
                refused.add("stream")
            except openai.APIStatusError as error:
                named = {name for name in [*options, *{"stream"} - refused] if name in _complaint(error)}
                newly = named or _SELDOM_TAKEN.intersection(options)
                # The limit on a reply's length is renamed if need be, but never lifted.
                if not newly or "max_completion_tokens" in newly:
                    raise ReplyError(
                        f"The server at {self._server} refused the request (HTTP {error.status_code}); "
                        "check the model's name, DKFND_LLM_CONTEXT and DKFND_MAX_NEW_TOKENS."
                    ) from None
                refused |= newly
            else:
                # One schema may be refused and the next accepted, so that refusal is not remembered.
                self._refused |= refused - {"response_format"}
                self._thinks |= is_cut_in_its_thinking(reply)
                return reply

    def _options(self, schema: dict[str, Any], attempt: int) -> dict[str, dict[str, Any]]:
        sampling = self._sampling
        tokens = sampling.max_new_tokens * (_ROOM_TO_THINK if self._thinks else 1)
        plain: dict[str, Any] = {
            "max_tokens": tokens,
            "max_completion_tokens": tokens,
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "top_k": sampling.top_k,
            "seed": sampling.seed + attempt,
        }
        if self._thinks:
            # How Ollama and vLLM are asked not to. A model that must think is given the room.
            plain |= {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
        options: dict[str, dict[str, Any]] = {name: {name: value} for name, value in plain.items()}
        if "verdict" in schema.get("properties", ()):
            options["logprobs"] = {"logprobs": True, "top_logprobs": 20}
        if attempt and schema:
            form = {"name": "reply", "strict": "prefixItems" not in str(schema), "schema": object_schema(reply=schema)}
            options["response_format"] = {"response_format": {"type": "json_schema", "json_schema": form}}
        return options

    def _post(self, messages: list[BaseMessage], body: dict[str, Any], live: Live) -> AIMessage:
        """The server's own words stay out of every error, since some repeat the key."""
        where = f"The server at {self._server}"
        try:
            # In `extra_body` fields go as they are; the client would rename some, and raise on a cut reply.
            if not live:
                return self._retried(lambda: self._model.invoke(messages, QUIET, extra_body=body, stream=False))
            try:
                chunks = self._retried(lambda: _begun(self._model.stream(messages, QUIET, extra_body=body)))
                reply = relayed(chunks, live)
            except (StoppedError, openai.OpenAIError):
                raise
            except Exception:  # noqa: BLE001 - a stream that breaks raises whatever the client's HTTP library does
                raise _CannotStreamError from None
            if not reply.response_metadata.get("finish_reason"):
                raise _CannotStreamError
            return reply
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if _BAD_KEY.search(_complaint(error)):
                raise ModelUnavailableError(f"{where} refused the key; set DKFND_LLM_KEY.") from None
            if _FILTERED.search(_complaint(error)):
                raise ReplyError(f"{where} would not read this item, because of its content filter.") from None
            raise
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            if "logprobs" in body and "logprobs" in _complaint(error):
                raise
            raise ModelUnavailableError(f"{where} refused the key; set DKFND_LLM_KEY.") from None
        except openai.NotFoundError:
            raise ModelUnavailableError(
                f"{where} does not know {self.name}; check --llm, and that --llm-url ends in /v1."
            ) from None
        except openai.APITimeoutError:
            raise ReplyError(f"{where} did not answer in time; raise DKFND_LLM_TIMEOUT.") from None
        except openai.APIConnectionError as error:
            if _never_connected(error):
                raise ModelUnavailableError(f"{where} cannot be reached; start it, or fix --llm-url.") from None
            raise ReplyError(f"{where} broke off its reply.") from None
        except openai.APIStatusError as error:
            if _is_out_of_credit(error):
                raise ModelUnavailableError(f"{where} says that the key's quota or credit is spent.") from None
            raise ReplyError(f"{where} answered HTTP {error.status_code}; try again later.") from None
        except (openai.OpenAIError, ValueError, TypeError, LookupError, AttributeError):
            raise ReplyError(f"{where} did not send a chat completion; check --llm-url.") from None

    def _retried(self, request: Callable[[], T]) -> T:
        return retried(request, self._setback, patience=_PATIENCE)

    def _setback(self, error: BaseException) -> Setback | None:
        where = f"The server at {self._server}"
        if isinstance(error, openai.APIStatusError):
            code, headers = error.status_code, error.response.headers
            spent = _is_out_of_credit(error)
            may_pass = (code >= 500 or code in (408, 409, 429)) and headers.get("x-should-retry") != "false"
            return Setback(f"{where} answered HTTP {code}", asked_wait(headers)) if may_pass and not spent else None
        return Setback(f"{where} did not answer") if isinstance(error, openai.APIConnectionError) else None


def _complaint(error: openai.APIStatusError) -> str:
    """The client's message holds the server's only if that is a plain string, which Gemini's and Mistral's are not."""
    return f"{error} {error.body}"


def _is_out_of_credit(error: openai.APIStatusError) -> bool:
    """Gemini speaks of billing for its limit by the minute too, but then says when to retry."""
    words = _complaint(error)
    spent = error.status_code == 429 and bool(_NO_CREDIT.search(words)) and "retry" not in words.lower()
    return spent or error.status_code == 402


def _begun(chunks: Iterator[T]) -> Iterator[T]:
    """Sends the request. Only this much of a stream may be tried again, or its words would be shown twice."""
    return chain(list(islice(chunks, 1)), chunks)


def _never_connected(error: BaseException | None) -> bool:
    # By name, as the HTTP library under the client differs between its releases.
    return error is not None and (type(error).__name__ == "ConnectError" or _never_connected(error.__cause__))
