"""Finding the files in a folder, and reading each by what it holds rather than by its name."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from corpus.document import MEGABYTE, Document, Progress, Unreadable, check_length
from corpus.readers import plain

LARGEST_FILE = 500 * MEGABYTE
# What lies about in a folder of books without being one.
_CLUTTER = r"\.(jpe?g|png|gif|webp|svg|bmp|tiff?|ico|mp[34]|wav|ogg|css|js|woff2?|[ot]tf|ini|db|lnk|url|sqlite.*)$"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "it is an old Word file or has a password; save it as .docx without one",
    b"{\\rtf": "it is RTF; save it as .docx or plain text",
}


def files_under(folder: Path) -> Iterator[Path]:
    """Hidden files, pictures and a saved page's `_files` folder are passed over. An unreadable folder is yielded."""
    refused: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=refused.append):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and not _is_page_parts(parent, name))
        for name in sorted(names):
            if not name.startswith((".", "~$")) and not re.search(_CLUTTER, name.lower()):
                yield Path(parent, name)
    yield from (Path(error.filename) for error in refused)


def _is_page_parts(parent: str, name: str) -> bool:
    page = name.removesuffix("_files")
    return page != name and any(Path(parent, page + suffix).exists() for suffix in (".html", ".htm"))


def read(path: Path, progress: Progress = lambda share: None) -> Document:
    try:
        document = _read(path, progress)
    except OSError as error:
        raise Unreadable((error.strerror or str(error)).lower()) from error
    if not re.search(r"[^\W_]", document.text):
        raise Unreadable("it holds no text")
    return document


def _read(path: Path, progress: Progress) -> Document:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode):
        raise Unreadable("it is not an ordinary file")
    with path.open("rb") as file:
        opening = file.read(1024)
    if not opening:
        raise Unreadable("it is empty")
    if status.st_size > LARGEST_FILE:
        raise Unreadable(f"it is larger than {LARGEST_FILE // MEGABYTE} MB, the limit for one file; split it")
    suffix = path.suffix.lower()
    if opening.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in opening):
        from corpus.readers import pdf

        return pdf.read(path, progress)
    if opening.startswith(b"PK\x03\x04"):
        from corpus.readers import docx

        return docx.read(path)
    for mark, cause in _OTHER_FORMATS.items():
        if opening.startswith(mark):
            raise Unreadable(cause)
    if suffix in (".pdf", ".docx"):
        raise Unreadable(f"it is named {suffix} but is not such a file; it may be a failed download")
    check_length(status.st_size)
    text = plain.decode(path.read_bytes())
    if suffix in (".html", ".htm", ".xhtml") or re.match(r"(?i)\s*(<[?!][^>]*>\s*)*<(!doctype html|html)", text[:2000]):
        from corpus.readers import html

        return html.read(text)
    return plain.read(text, markdown=suffix in (".md", ".markdown"))
