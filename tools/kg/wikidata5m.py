"""Fetches the paper's model: LibKGE's ComplEx for Wikidata5M, with its ids and aliases."""

import shutil
import tarfile
import zlib
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from dkfnd.errors import DownloadError
from dkfnd.settings import Settings
from dkfnd.tools.kg.dataset import read_ids
from dkfnd.tools.kg.libkge import import_checkpoint
from dkfnd.tools.kg.store import FORMAT
from dkfnd.tools.readers.text import MAX_FILE_BYTES
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.download import download

_DATASET_FILES = ("train.txt", "valid.txt", "test.txt", "entity_ids.del", "relation_ids.del")
_ALIAS_FILES = ("wikidata5m_entity.txt", "wikidata5m_relation.txt")
# Wikidata5M has several releases, numbered differently. The model's own begins with these relations.
_FIRST_RELATIONS = ["P31", "P1412", "P57", "P27", "P54", "P131"]


def fetch_wikidata5m(out: Path, settings: Settings, *, overwrite: bool = False) -> None:
    """Downloads wait in a folder beside `out`, which is removed once the graph is written."""
    FORMAT.check_target(out, overwrite=overwrite)
    work = out.resolve().with_name(f"{out.resolve().name}.dkfnd-download")
    work.mkdir(parents=True, exist_ok=True)

    # The largest file comes last, so that a fault in the others is found before it is paid for.
    dataset_archive = download(str(settings.wikidata5m_dataset_url), work / "wikidata5m.tar.gz")
    alias_archive = download(
        str(settings.wikidata5m_aliases_url),
        work / "wikidata5m_alias.tar.gz",
        sha256=settings.wikidata5m_aliases_sha256,
    )
    aliases = _unpack(alias_archive, _ALIAS_FILES, work / "aliases")
    if len(list(aliases.iterdir())) != len(_ALIAS_FILES):
        alias_archive.unlink()
        raise DownloadError(f"The alias archive lacks {' or '.join(_ALIAS_FILES)}; check its address.")
    journal.status("Numbering the entities")
    ids = read_ids(_unpack(dataset_archive, _DATASET_FILES, work / "dataset"))
    if list(ids.relation_ids[: len(_FIRST_RELATIONS)]) != _FIRST_RELATIONS:
        dataset_archive.unlink()
        raise DownloadError(
            "This release of Wikidata5M is not the one that the model was trained on; "
            "point DKFND_WIKIDATA5M_DATASET_URL at LibKGE's archive."
        )
    checkpoint = download(str(settings.wikidata5m_model_url), work / "wikidata5m-complex.pt")
    journal.status("Importing the model and indexing its aliases")
    import_checkpoint(checkpoint, out, ids=ids, aliases=aliases, overwrite=overwrite)
    shutil.rmtree(work)


def _unpack(archive: Path, names: Collection[str], folder: Path) -> Path:
    """Copies out plain files of known names, so no path in the archive is ever followed."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        with tarfile.open(archive, "r:gz") as members:
            for member in members:
                name = PurePosixPath(member.name).name
                wanted = name in names and member.isfile() and member.size <= MAX_FILE_BYTES
                if wanted and (content := members.extractfile(member)):
                    with (folder / name).open("wb") as file:
                        shutil.copyfileobj(content, file)
    except (tarfile.TarError, EOFError, zlib.error):
        archive.unlink()
        raise DownloadError(f"{archive.name} is not a whole archive; run the command to get it again.") from None
    return folder
