"""Stand-ins for models, for unit tests."""

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from dkfnd.tools.llm.chat import ChatModel


class ScriptedChat(BaseChatModel):
    """`script` is a list of replies, the last of which repeats, or a function of the prompt."""

    script: object
    prompts: list = []  # noqa: RUF012 - pydantic copies it

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append(messages[-1].text)
        if callable(self.script):
            reply = self.script(messages[-1].text)
        else:
            reply = self.script[min(len(self.prompts), len(self.script)) - 1]
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])


def scripted_llm(script):
    chat = ScriptedChat(script=script)
    return ChatModel(chat, max_new_tokens=256, context=None), chat


class LetterEmbeddings(Embeddings):
    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        return [text.lower().count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"]
