"""Turn what the user names into batches of documents."""

import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import xxhash

from wordcat_lab.corpus.documents import BATCH_BYTES, Batch, Document, Reading, ReadOptions


@dataclass(frozen=True)
class LoadedBatch:
    """Documents that are already in memory."""

    documents: list[Document]
    size: int

    @property
    def key(self) -> str:
        return xxhash.xxh3_128_hexdigest(repr(self.documents).encode())

    def read(self) -> Reading:
        return Reading(self.documents)


def document_batches(documents: Iterable[Document]) -> Iterator[Batch]:
    """Group documents that are in memory into batches."""
    group: list[Document] = []
    size = 0
    for document in documents:
        group.append(document)
        size += len(document.text) + 6 * sum(map(len, document.sentences or ()))
        if size >= BATCH_BYTES:
            yield LoadedBatch(group, size)
            group, size = [], 0
    if group:
        yield LoadedBatch(group, size)


def batches(source: Any, options: ReadOptions) -> Iterator[Batch]:
    """The batches of a file, folder or zip archive."""
    import chardet

    def document(name: str, data: bytes) -> Document:
        encoding = options.encoding or chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
        return replace(Document(name, data.decode(encoding or "utf-8")), encoding=encoding)

    def documents() -> Iterator[Document]:
        root = Path(source)
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    yield from (document(n, archive.read(n)) for n in sorted(archive.namelist()))
            elif not path.is_dir():
                yield document(path.name, path.read_bytes())

    return document_batches(documents())
