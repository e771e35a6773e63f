"""Any LangChain retriever as a source."""

from langchain_core.retrievers import BaseRetriever

from dkfnd.item import MAX_CHARACTERS, Evidence
from dkfnd.tools.search.source import Query

# Where retrievers keep each field in a document's metadata, best first.
_KEYS = {"url": ("url", "link", "source"), "title": ("title",), "date": ("date", "published", "published_date")}


class RetrieverSource:
    def __init__(self, retriever: BaseRetriever) -> None:
        self.name = retriever.name or type(retriever).__name__
        self._retriever = retriever

    def search(self, query: Query, limit: int) -> list[Evidence]:
        found = []
        for document in self._retriever.invoke(query.words)[:limit] if query.words else ():
            about = {str(key).casefold(): str(value) for key, value in document.metadata.items() if value}
            fields = {field: next((about[key] for key in keys if key in about), "") for field, keys in _KEYS.items()}
            found.append(Evidence(text=document.page_content[:MAX_CHARACTERS], source=self.name, **fields))
        return found
