"""The user's own documents, ranked by BM25 in a Tantivy index."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, reduce
from importlib.metadata import version
from pathlib import Path

import tantivy

from dkfnd.errors import DkfndError, InputError, first_line
from dkfnd.item import Evidence
from dkfnd.tools.readers.documents import read_documents
from dkfnd.tools.readers.row import Columns
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.source import OF_A_DENIAL, Query
from dkfnd.tools.storage.folders import FolderFormat
from dkfnd.tools.text.languages import ENGLISH, language_of, name_of, stop_words_of
from dkfnd.tools.text.passages import split_passages
from dkfnd.tools.text.words import stems, words

FORMAT = FolderFormat("corpus", 2, "dkfnd corpus index", ("index",))

_SHORT_CLAIM = 6
_ANALYSER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.remove_long(60))
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.ascii_fold())
    .filter(tantivy.Filter.stopword("english"))
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)


def index_corpus(source: Path, out: Path, *, overwrite: bool = False, columns: Columns | None = None) -> int:
    return index_documents(read_documents(source, columns), out, overwrite=overwrite, name=str(source))


def index_documents(
    documents: Iterable[Evidence], out: Path, *, overwrite: bool = False, name: str = "The corpus"
) -> int:
    """Returns the number of passages."""
    schema = tantivy.SchemaBuilder()
    # A passage is searched with its document's title, which is often the only place its subject is named.
    schema.add_text_field("words", tokenizer_name="words", index_option="freq")
    # What is not English is also indexed by its own language's stems. Format 1 has no such field.
    schema.add_text_field("own_words", tokenizer_name="whitespace", index_option="freq")
    schema.add_bytes_field("passage", stored=True)
    count = 0
    with FORMAT.writing(out, overwrite=overwrite) as draft, _naming_disk_failures(out):
        (draft / "index").mkdir()
        index = tantivy.Index(schema.build(), path=str(draft / "index"))
        index.register_tokenizer("words", _ANALYSER)
        # One thread keeps the documents in order, so that ties rank alike in every build.
        writer = index.writer(heap_size=256_000_000, num_threads=1)
        try:
            for document in documents:
                language = language_of(f"{document.title} {document.text[:400]}")
                for text in split_passages(document.text):
                    stored = document.model_copy(update={"text": text}).model_dump_json(exclude={"source"})
                    whole = f"{document.title}\n{text}"
                    own = "" if language == ENGLISH else " ".join(_own_words(whole, language))
                    writer.add_document(tantivy.Document(words=whole, own_words=own, passage=stored.encode()))
                    count += 1
                    if count % 50_000 == 0:
                        journal.status(f"Indexed {count:,} passages")
            writer.commit()
        finally:
            writer.wait_merging_threads()
        if not count:
            raise InputError(f"{name} holds no documents; give JSON Lines with a 'text', or .txt files.")
        FORMAT.write_manifest(draft, {"model": f"BM25, Tantivy {version('tantivy')}", "passages": count})
    return count


def _own_words(text: str, language: str) -> list[str]:
    content = (word for word in words(text) if word not in stop_words_of(language) and len(word) <= 60)
    return _stemmer(language).analyze(" ".join(content))


@cache
def _stemmer(language: str) -> tantivy.TextAnalyzer:
    def built(*filters: tantivy.Filter) -> tantivy.TextAnalyzer:
        plain = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
        return reduce(tantivy.TextAnalyzerBuilder.filter, [*filters, tantivy.Filter.ascii_fold()], plain).build()

    try:
        return built(tantivy.Filter.stemmer(name_of(language).lower()))
    except ValueError:  # Tantivy has none for it
        return built()


@contextmanager
def _naming_disk_failures(out: Path) -> Iterator[None]:
    try:
        yield
    except DkfndError:
        raise
    except (ValueError, OSError) as error:  # Tantivy raises the first for a full disk
        raise DkfndError(f"Cannot write the corpus in {out} ({first_line(error)}); is the disk full?") from None


class Corpus:
    def __init__(self, folder: Path) -> None:
        self._has_own_words = FORMAT.read_manifest(folder)["format"] > 1
        self.name = f"corpus:{folder.resolve().name}"
        try:
            index = tantivy.Index.open(str(folder / "index"))
            self._schema, self._searcher = index.schema, index.searcher()
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot open the corpus in {folder} ({first_line(error)}); index it again.") from None

    def search(self, query: Query, limit: int) -> list[Evidence]:
        wanted = self._any_of(" ".join([*query.terms, query.claim, query.wording]), query.language)
        if query.denials:
            words_of_a_denial = OF_A_DENIAL if query.language == ENGLISH else query.of_a_denial
            denying = tantivy.Query.boost_query(self._any_of(" ".join(words_of_a_denial), query.language), 0.3)
            wanted = tantivy.Query.boolean_query([(tantivy.Occur.Must, wanted), (tantivy.Occur.Must, denying)])
        hits = self._searcher.search(wanted, limit, count=False).hits
        if not query.denials and (gist := _without_its_detail(query)):
            hits += self._searcher.search(self._any_of(gist, query.language), limit // 2, count=False).hits
        stored = dict.fromkeys(self._searcher.doc(address)["passage"][0] for _, address in hits)
        return [Evidence.model_validate_json(passage).model_copy(update={"source": self.name}) for passage in stored]

    def _any_of(self, text: str, language: str) -> tantivy.Query:
        """Built from words, never parsed, so no text can be query syntax."""
        terms = [("words", word) for word in _ANALYSER.analyze(text)]
        if language != ENGLISH and self._has_own_words:
            terms += [("own_words", word) for word in _own_words(text, language)]
        queries = (tantivy.Query.term_query(self._schema, *term, "freq") for term in dict.fromkeys(terms))
        return tantivy.Query.boolean_query([(tantivy.Occur.Should, query) for query in queries])


def _without_its_detail(query: Query) -> str:
    """The page that refutes "Ann Lee was born in Rome" does not speak of Rome, and all that do would crowd it out."""
    plain = [term for term in query.terms[1:] if term.islower()]
    short = len(stems(query.claim)) <= _SHORT_CLAIM
    gist = " ".join([*query.terms[:1], *plain])
    return gist if short and plain and stems(query.claim) - stems(gist) else ""
