"""Plain text and Markdown, in whatever encoding. The text is kept as it is, so that its lines can be cited."""

import codecs
import re
from collections.abc import Iterator

from corpus.document import Document, Heading, Unreadable

SAMPLE = 65_536
LONGEST_HEADING = 60
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_MARKDOWN = re.compile(
    r"^(?P<fence>```|~~~)|^(?P<marks>#{1,6})[ \t]+(?P<title>\S.*)$|^(?P<over>\w.{0,99})\n(?P<rule>={3,}|-{3,}) *$",
    re.MULTILINE,
)
_SHORT_LINE = re.compile(rf"(?:\A|\n[ \t\f]*\n)[ \t]*([\w\"“][^\n\t|]{{1,{LONGEST_HEADING}}})(?=\n([^\n]*))")


def decode(raw: bytes) -> str:
    text = raw.decode(_encoding(raw), "replace")
    sample = text[:SAMPLE].rstrip("\0") or text[:SAMPLE]
    controls = len(re.findall("[\x01-\x06\x0e-\x19\x1c-\x1f\ufffd]", sample))
    if sample.count("\0") > len(sample) / 50 or controls > 2 + len(sample) / 20:
        raise Unreadable("it is binary, not text, Markdown, HTML, PDF or .docx")
    return (
        re.sub(r"\r+\n|\r", "\n", text) if "\r\r\n" in text[:SAMPLE] else text.replace("\r\n", "\n").replace("\r", "\n")
    )


def _encoding(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    sample = raw[:SAMPLE]
    for encoding, high, low in (("utf-16-le", sample[1::2], sample[::2]), ("utf-16-be", sample[::2], sample[1::2])):
        if high.count(0) > len(high) * 0.7 and low.count(0) < len(low) * 0.1:
            return encoding
    as_utf8 = raw.decode("utf-8", "replace")
    faults = as_utf8.count("\ufffd")
    if faults <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - faults:
        return "utf-8"  # perhaps with a few stray bytes, as when files are joined
    if sum(byte > 127 for byte in sample) < len(sample) / 5:
        # Detectors guess badly from a few curly quotes. A Mac's are capital letters on Windows.
        on_mac = len(re.findall(rb"[a-z.,][\xd1\xd3\xd5]", raw)) > len(re.findall(rb"[\x92-\x94\x97]", raw))
        return "mac-roman" if on_mac else "cp1252"
    from charset_normalizer import from_bytes

    guess = from_bytes(sample).best()
    return guess.encoding if guess else "utf-8"


def read(text: str, markdown: bool = False) -> Document:
    marked = list(_marked_headings(text))
    if markdown or len(marked) > 1:
        return Document(text, marked, title=marked[0].title if _is_title(marked) else "")
    return Document(text, list(bare_headings(text)))


def _is_title(headings: list[Heading]) -> bool:
    return bool(headings) and [each for each in headings if each.level == 1] == headings[:1]


def _marked_headings(text: str) -> Iterator[Heading]:
    front_matter = re.match(r"---\n(?:.+\n){1,40}?---\n", text)
    fenced = False
    for found in _MARKDOWN.finditer(text, front_matter.end() if front_matter else 0):
        if found["fence"]:
            fenced = not fenced
        elif not fenced:
            level = len(found["marks"]) if found["marks"] else 1 if found["rule"][0] == "=" else 2
            yield Heading(found.start(), found.end(), level, (found["title"] or found["over"]).strip("#*_ \t"))


def bare_headings(text: str) -> Iterator[Heading]:
    """A short, unpunctuated line that opens a paragraph and is not merely the first line of a wrapped one."""
    for found in _SHORT_LINE.finditer(text):
        title, following = found[1].strip(), found[2].strip()
        if title[-1] in ".,;:!?-" or title[0].islower() or not re.search(r"[^\W\d]{2}", title):
            continue
        if title.rstrip("\"”')")[-1:] in (".", "?", "!") or re.match(r"\d+[.)] .*: ", title):
            continue
        stands_out = title.isupper() or (len(title) < len(following) * 0.75 and ":" not in title)
        if not following or (stands_out and not following[0].islower()):
            yield Heading(found.start(1), found.end(1), 1, title)
