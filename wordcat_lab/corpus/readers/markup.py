"""HTML, XML and TEI, and Markdown: their words, with a blank line between blocks."""

import html.entities
import re
from collections.abc import Iterable, Iterator
from typing import Any

from wordcat_lab.corpus.documents import ReadOptions
from wordcat_lab.corpus.readers.decoding import Text
from wordcat_lab.corpus.readers.files import Found, Unreadable
from wordcat_lab.corpus.readers.plain import running_text

MAX_MARKDOWN = 32 << 20
BREAK = "\n\n"


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


HTML_UNSEEN = _names("script style template noscript iframe svg select datalist rt rp title")
HTML_BLOCKS = _names(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav "
    "ol p pre section summary table td textarea th tr ul"
)
XML_UNSEEN = _names("teiheader facsimile standoff fw del rdg figdesc script style binaryobject")
XML_BLOCKS = _names("p para div head s u sp speaker stage ab lg item cell row li td h1 h2 h3 sec")
XML_INLINE = _names(
    "hi emph foreign name persname placename orgname rs ref q said term seg choice corr reg expan "
    "ex am abbr orig sic add supplied unclear subst app lem g c pc mw date num a b i em strong "
    "span sub sup italic bold"
)
_JOIN, _LINE = "\0", "\1"  # a break inside a word and a line's end; XML allows neither character
XML_SPACED = {"l": _LINE, "lb": _LINE, "br": _LINE, "pb": " ", "cb": " ", "w": " "}
_ENTITY = re.compile(r"&(\w{2,31};)")


class _Collector:
    """An lxml parser target, which gathers text as it streams by and builds no tree."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.metadata: dict[str, Any] = {}
        self.unseen = 0  # how deep we are in an element whose text is left out

    def take(self) -> str:
        text, self.parts = "".join(self.parts), []
        return text

    def close(self) -> None:
        pass


class _Html(_Collector):
    def __init__(self, unseen: frozenset[str] = HTML_UNSEEN) -> None:
        super().__init__()
        self.unseen_tags = unseen
        self.preformatted = 0
        self.in_title = False

    def start(self, tag: str, attributes: Any) -> None:
        if self.unseen or tag in self.unseen_tags or "hidden" in attributes:
            self.unseen += 1
            self.in_title = tag == "title" and self.unseen == 1
        elif tag in HTML_BLOCKS or tag in ("br", "img"):
            self.parts.append({"br": "\n", "img": " "}.get(tag, BREAK))
            self.preformatted += tag == "pre"

    def end(self, tag: str) -> None:
        if self.unseen:
            self.unseen -= 1
            self.in_title = False
        elif tag in HTML_BLOCKS:
            self.parts.append(BREAK)
            self.preformatted -= tag == "pre"

    def data(self, text: str) -> None:
        if self.in_title:
            self.metadata["title"] = (self.metadata.get("title", "") + text)[:500]
        elif not self.unseen:
            self.parts.append(text if self.preformatted else _one_line(text))


class _Xml(_Collector):
    """Knows TEI's elements. Any other is a block unless it stands in running text."""

    def __init__(self, lemmas: bool) -> None:
        super().__init__()
        self.lemmas, self.lemmas_found = lemmas, False
        self.path = [""]
        self.mixed = [False]  # for each open element, whether it has had text of its own
        self.notes: list[str] = []  # they wait until their paragraph ends
        self.note_depth = 0
        self.loose_break = False  # the last part is a break that text right after it cancels
        self.fields: dict[str, list[str]] = {}
        self.field: list[str] | None = None
        self.field_depth = 0

    def start(self, tag: str, attributes: Any) -> None:
        tag, parent = tag.rpartition("}")[2].lower(), self.path[-1]
        self.path.append(tag)
        self.mixed.append(False)
        if tag in ("title", "author", "date") and tag not in self.fields:
            header = "titlestmt" if tag != "date" else "sourcedesc"
            if self.unseen and header in self.path and self.field is None:
                self.field = self.fields[tag] = []
                self.field_depth = len(self.path)
        variant = parent == "choice" and tag in ("sic", "orig", "abbr")
        if self.unseen or tag in XML_UNSEEN or variant:
            self.unseen += 1
            return
        self.loose_break = False
        if tag == "note" and not self.note_depth:
            self.note_depth = len(self.path)
            self.notes.append(BREAK)
        elif attributes.get("break") == "no":
            self._add(_JOIN)
        else:
            self._add(self._separator(tag, self.mixed[-2]))
        if self.lemmas and (lemma := attributes.get("lemma") or attributes.get("hw")):
            self._add(f" {lemma} ")
            self.lemmas_found, self.unseen = True, 1

    def end(self, tag: str) -> None:
        depth, tag = len(self.path), self.path.pop()
        self.mixed.pop()
        if depth == self.field_depth:
            self.field = None
        if self.unseen:
            self.unseen -= 1
        elif depth == self.note_depth:
            self.note_depth = 0
        elif tag not in ("lb", "br", "pb", "cb"):
            separator = self._separator(tag, self.mixed[-1])
            if self.notes and not self.note_depth and (tag in XML_BLOCKS or depth == 2):
                self.parts += self.notes
                self.notes = []
            self._add(separator)
            self.loose_break = separator == BREAK and tag not in XML_BLOCKS

    def data(self, text: str) -> None:
        if self.field is not None:
            self.field.append(text)
        if self.unseen:
            return
        if not text.isspace():
            self.mixed[-1] = True
            if self.loose_break and self.parts and not self.note_depth:
                self.parts[-1] = " "
        elif self.path[-1] in ("choice", "subst", "app"):
            return
        self.loose_break = False
        # Only the root's and a <text>'s own lines are likely to be laid out as plain text.
        self._add(text if self.path[-1] == "text" or len(self.path) == 2 else _one_line(text))

    def take(self) -> str:
        for name, parts in self.fields.items():
            self.metadata[name] = " ".join("".join(parts).split())
        return super().take()

    def _add(self, text: str) -> None:
        (self.notes if self.note_depth else self.parts).append(text)

    @staticmethod
    def _separator(tag: str, in_running_text: bool) -> str:
        if tag in XML_INLINE:
            return ""
        if tag in XML_SPACED:
            return XML_SPACED[tag]
        return " " if in_running_text and tag not in XML_BLOCKS else BREAK


def _one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\r", " ")


def _character(entity: re.Match[str]) -> str:
    """Spell HTML's named entities as numbers, since the DTD that has them is never fetched."""
    characters = html.entities.html5.get(entity[1])
    return "".join(f"&#{ord(c)};" for c in characters) if characters else entity[0]


def _xml_chunks(chunks: Iterable[str]) -> Iterator[str]:
    rest, started = "", False
    for chunk in chunks:
        chunk = rest + chunk if started else chunk.lstrip()
        cut = chunk.find("&", max(len(chunk) - 32, 0))
        chunk, rest, started = (chunk, "", True) if cut < 0 else (chunk[:cut], chunk[cut:], True)
        yield _ENTITY.sub(_character, chunk)
    yield _ENTITY.sub(_character, rest)


def _parsed(chunks: Iterable[str], parser: Any, collector: _Collector) -> Iterator[str]:
    for chunk in chunks:
        for start in range(0, len(chunk), 1 << 20):
            parser.feed(chunk[start : start + (1 << 20)].encode())
            yield collector.take()
    parser.close()
    yield collector.take()


def _tidied(chunks: Iterable[str]) -> Iterator[str]:
    """Join broken words, and make one line end of those that verse lines and <lb/> pile up."""
    rest = ""
    for chunk in chunks:
        chunk = rest + chunk
        body = chunk.rstrip(" \t\n" + _JOIN + _LINE)
        rest = chunk[len(body) :][-1000:]
        if _JOIN in body:
            first, *others = body.split(_JOIN)
            middle = [part.strip().rstrip("-¬") for part in others[:-1]]
            body = "".join([first.rstrip().rstrip("-¬"), *middle, others[-1].lstrip()])
        yield re.sub(f"{_LINE}[{_LINE} \t]*", "\n", body)


def _html_text(chunks: Iterable[str], collector: _Html) -> Iterator[str]:
    from lxml import etree

    parser = etree.HTMLParser(target=collector, encoding="utf-8", no_network=True, huge_tree=True)
    yield from _parsed(chunks, parser, collector)
    for fault in parser.feed_error_log.filter_from_fatals():
        raise Unreadable(f"is past a limit of the HTML parser ({fault.message}); save it as text")


def read_html(text: Text, options: ReadOptions) -> Iterator[Found]:
    page = _Html()
    chunks = _html_text(text, page)
    return running_text(text.name, chunks, options, lambda: text.encoding, page.metadata)


def read_markdown(text: Text, options: ReadOptions) -> Iterator[Found]:
    """Without front matter, fenced code and the addresses of links."""
    from markdown_it import MarkdownIt

    source = text.whole(MAX_MARKDOWN, 'pass format="text"')
    if front_matter := re.match(r"\s*---\s*\w[\w -]*:.{0,5000}?[\r\n]---(?!\S)", source, re.DOTALL):
        source = source[front_matter.end() :]
    markdown = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 100})
    rendered = markdown.enable(["table", "strikethrough"]).disable("code").render(source)
    chunks = _html_text(["<body>" + rendered], _Html(HTML_UNSEEN | {"pre"}))
    return running_text(text.name, chunks, options, lambda: text.encoding)


def read_xml(text: Text, options: ReadOptions) -> Iterator[Found]:
    from lxml import etree

    collector = _Xml(lemmas=options.layer == "lemma")
    parser = etree.XMLParser(
        target=collector, encoding="utf-8", resolve_entities="internal", no_network=True
    )

    def chunks() -> Iterator[str]:
        yield from _tidied(_parsed(_xml_chunks(text), parser, collector))
        for fault in parser.feed_error_log.filter_from_errors():
            if "ENTITY" in fault.type_name:
                raise etree.XMLSyntaxError(fault.message, fault.type, fault.line, fault.column)
        if collector.lemmas and not collector.lemmas_found:
            raise Unreadable('has no lemma attributes; leave out layer="lemma"')

    try:
        yield from running_text(
            text.name, chunks(), options, lambda: text.encoding, collector.metadata
        )
    except etree.XMLSyntaxError as error:
        raise Unreadable(
            f"is not well-formed XML, is past a limit on nesting or entities, or needs an outside "
            f'entity, which is never fetched ({error.msg}); mend it, or try format="html"'
        ) from error
