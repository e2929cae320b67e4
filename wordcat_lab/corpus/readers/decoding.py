"""Bytes to text. chardet names the encoding, unless the user has."""

import codecs
import io
import itertools
from collections.abc import Iterable, Iterator

import regex

from wordcat_lab.corpus.readers.files import MAX_HELD, Guessed, Skipped, Unreadable

STRAY_SHARE = 1e-4  # more undecodable bytes than this mean a wrong encoding, not a blemish
_ACCENTED_WORD = regex.compile(r"\b[A-Za-z]{0,12}[^\x00-\x7f\s]+[^\s\p{P}]{0,12}")


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, TypeError, UnicodeError):
        raise ValueError(
            f"Unknown encoding {encoding!r}. Use one of Python's names, such as 'utf-8', "
            "'utf-16', 'cp1252', 'cp1251', 'koi8-r', 'shift_jis' or 'gb18030'."
        ) from None


def detect(sample: bytes) -> str:
    """Python's name for the encoding of a file, or of a block of a large one."""
    import chardet

    result = chardet.detect(sample, max_bytes=len(sample) + 1, exclude_encodings=["utf-7"])
    if result["encoding"] is None:
        raise Unreadable(
            f"is not text (it looks like {result['mime_type']}); if it is a document or an "
            "archive, give it the extension of its format"
        )
    return codecs.lookup(result["encoding"]).name


class Text:
    """A file's text, to be iterated over once, in chunks. `head` is the first chunk.

    A large file that starts in ASCII has its encoding named by the first block that is not.
    """

    def __init__(self, name: str, blocks: Iterable[bytes], encoding: str | None) -> None:
        self.name = name
        self.encoding = codecs.lookup(encoding or "ascii").name
        self._given = encoding is not None
        self._strays = 0
        self._sample = ""
        self._rest = self._decode(blocks)
        self.head = next(self._rest, "").lstrip("\ufeff")
        if self.head.count("\0", 0, 10_000) > min(len(self.head), 10_000) / 100:
            raise Unreadable(f"is not text in {self.encoding}; pass the right encoding=")

    def __iter__(self) -> Iterator[str]:
        return itertools.chain([self.head], self._rest)

    def lines(self) -> Iterator[str]:
        """The lines with their ends, which are CR, LF or CRLF and nothing else."""
        rest = ""
        for chunk in self:
            lines = io.StringIO(rest + chunk, newline="").readlines()
            rest = lines.pop() if lines else ""
            if len(rest) > MAX_HELD // 2:
                raise Unreadable(
                    f"has a line over the limit of {MAX_HELD >> 21} MB for its format; "
                    'if it is plain text, pass format="text"'
                )
            yield from lines
        if rest:
            yield rest

    def whole(self, limit: int, advice: str) -> str:
        """All the text, for a format that cannot be streamed."""
        chunks, size = [], 0
        for chunk in self:
            chunks.append(chunk)
            size += len(chunk)
            if size > limit:
                raise Unreadable(f"is over the limit of {limit >> 20} MB for its format; {advice}")
        return "".join(chunks)

    def notes(self) -> Iterator[Guessed | Skipped]:
        """What the user should hear, once the text has been read."""
        if self._guessed:
            yield Guessed(self.name, self.encoding, self._sample)
        if self._strays:
            cause = f"has {self._strays:,} stray bytes that are not {self.encoding}"
            yield Skipped(self.name, f"{cause}; they were read as \ufffd and the rest was kept")

    @property
    def _guessed(self) -> bool:
        return not self._given and not self.encoding.startswith(("utf", "ascii"))

    def _decode(self, blocks: Iterable[bytes]) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        size = 0
        for block in blocks:
            if not self._given and self.encoding == "ascii" and not (size and block.isascii()):
                self.encoding = detect(block)
                decoder = codecs.getincrementaldecoder(self.encoding)()
            size += len(block)
            chunk = self._decode_block(decoder, block, size)
            if self._guessed and not self._sample:
                self._sample = _sample_words(chunk)
            yield chunk
        if last := self._decode_block(decoder, b"", size):
            yield last

    def _decode_block(self, decoder: codecs.IncrementalDecoder, block: bytes, size: int) -> str:
        state = decoder.getstate()
        decoder.errors = "strict"
        try:
            return decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 15, 0) : error.end + 15]
        decoder.setstate(state)
        decoder.errors = "replace"
        chunk = decoder.decode(block, final=not block)
        self._strays += chunk.count("\ufffd")
        if self._strays > size * STRAY_SHARE:
            raise Unreadable(
                f"is not all in the encoding {self.encoding} (near {near!r}); pass the right "
                "encoding=, or save it as UTF-8"
            )
        return chunk


def _sample_words(text: str) -> str:
    """A few words that would look wrong in the wrong encoding, those with letters first."""
    words = dict.fromkeys(m[0][:20] for m in itertools.islice(_ACCENTED_WORD.finditer(text), 500))
    return " ".join(sorted(words, key=lambda word: not word.isalpha())[:5])
