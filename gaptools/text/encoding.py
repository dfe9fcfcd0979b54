"""Decodes bytes to text in the encoding that they were saved in."""

import codecs
import re
from collections.abc import Iterable, Iterator

from gaptools.errors import InputError
from gaptools.lang import SUPPORTED_LANGUAGES

_DEFAULT_8_BIT_ENCODING = "cp1252"
_RARE_ENCODINGS = ("mac-roman", "cp850", "iso8859-15")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", _DEFAULT_8_BIT_ENCODING)
# Sequences that are rare in Windows-1252 text, and are what the letters of `_RARE_ENCODINGS` turn into.
_IMPLAUSIBLE_CP1252 = re.compile(
    r"""
    [\ufffdƒˆ˜¤¨†‡‰¢ÐŸ] | (?<![aeiouy])[šž] | [ŠŽ](?![aeiou]) | ½[iu] | œ[^uidns] | \xad[A-Z] | \s…\s
    | [a-z][À-ÖØ-ÞŒŠŽ] | [A-Z][À-ÖØ-ÞŒŠŽ][a-z] | [À-ÖØ-Þ][A-Z][a-z]  # a capital inside a word
    | [a-zA-Z](?:[‚„¡£¥§] | [“”‘•™‹›–—…\xa0][a-z] | [—\xa0][\ ,.])  # a symbol inside a word
    | [‚„](?![^‚„]{1,500}[‘’“”]) | (?<!\w)[€£][a-z]  # a symbol that starts a word
    | [aeo]á | eiá | áe | [^cgqJ]uá  # ß in CP850
    # í in Mac Roman: an apostrophe that is neither an elision, a contraction nor a possessive
    | (?<=[a-zA-Z])(?<!\b[OD])’(?!(?:[stmdn]|ll|re|ve|hui|clock)\b)
      (?:(?<![bgns]’)(?!\w) | (?<!\b[cdjlmnstCJLMNST]’)(?<![qQ]u’)\w | (?:[ao]|[^\WaeiouyhA-ZÀ-ÿœ]\w*)\b(?<![^d]’a))
    """,
    re.VERBOSE,
)
_COMMON_CP1252_BYTES = "€„…Œ‘’“”•–—œ\xa0¡«°»¿".encode("cp1252") + bytes(range(0xC0, 0x100))
_MIN_CONFIDENCE_RATIO = 1.15
_MIN_CONFIDENCE = 0.005
_MIN_UNSUPPORTED_CONFIDENCE = 0.05
_DECLARED_ENCODING = re.compile(
    rb"(?i)<(?:meta|\?xml)[^<>]{0,200}(?:charset|encoding)=\W?(iso-8859-(?:[2-9]|1[013-6])|windows-125[013-8]|macintosh)\b"
)
# One stray control character would make chardet classify a short text as binary.
_CONTROLS_TO_SPACES = bytes.maketrans(bytes(range(1, 9)) + bytes(range(14, 32)), b" " * 26)
# The start of a UTF-8 sequence, read as Windows-1252, Latin-1 or Mac Roman. Other text never needs ftfy's import.
_MOJIBAKE = re.compile(
    "[ÂÃÅâ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]|√[†°¢§ß®©™´≠ÆØ±≥¥∂π∫ªºüÄÅÑáàâçëìñöú]|‚Ä[ôúùìî¶]|¬[ø°´ª]|≈ì"
)
_ADVICE = "save it as UTF-8, or name its encoding with --encoding"


def decode(data: bytes, encoding: str | None = None) -> str:
    """Return the text of the whole file `data` without its byte order mark. `encoding` overrides detection."""
    return "".join(decode_blocks([data], encoding))


def decode_blocks(blocks: Iterable[bytes], encoding: str | None = None) -> Iterator[str]:
    """Decode the stream `blocks` as `encoding`, or else in the encoding of its first block that is not ASCII."""
    decoder = None
    try:
        for block in blocks:
            if decoder is None and (name := encoding or _detect_encoding(block)) != "ascii":
                decoder = codecs.getincrementaldecoder(name)()
            text = decoder.decode(block) if decoder else block.decode("ascii")
            if not encoding and name == _DEFAULT_8_BIT_ENCODING and repair_mojibake(text) != text:
                raise InputError(f"the file mixes UTF-8 with another encoding; {_ADVICE}")
            yield text.removeprefix("\ufeff")
        if decoder:
            decoder.decode(b"", final=True)
    except UnicodeError:
        raise InputError(f"part of the file is not valid {name}; {_ADVICE}") from None


def repair_mojibake(text: str) -> str:
    """Return `text` with UTF-8 that was once decoded as 8-bit text, such as "Ã©" for "é", restored."""
    if not _MOJIBAKE.search(text):
        return text
    import ftfy

    return "\n".join(ftfy.fix_encoding(line) if _MOJIBAKE.search(line) else line for line in text.split("\n"))


def _detect_encoding(data: bytes) -> str:
    import chardet

    declared = [label.decode() for label in _DECLARED_ENCODING.findall(data[:4096])]
    best, *others = chardet.detect_all(
        data.translate(_CONTROLS_TO_SPACES),
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=(*_ENCODINGS, *(declared or _RARE_ENCODINGS)),
        compat_names=False,
    )
    if (name := best["encoding"]) is None:
        raise InputError(f"the file is not text, nor a known kind of document; if it is text, {_ADVICE}")
    default = next((result for result in others if result["encoding"] == _DEFAULT_8_BIT_ENCODING), None)
    if declared or default is None or name not in _RARE_ENCODINGS:
        return name
    default_text = data.decode(_DEFAULT_8_BIT_ENCODING, "replace")
    if not _IMPLAUSIBLE_CP1252.search(default_text) or data.decode(name) == default_text:
        return _DEFAULT_8_BIT_ENCODING
    # On a few words, chardet prefers Icelandic in Mac Roman to "it’s" or "sœur" in Windows-1252 by a small margin.
    is_supported = best["language"] in SUPPORTED_LANGUAGES
    min_confidence = _MIN_CONFIDENCE if is_supported else _MIN_UNSUPPORTED_CONFIDENCE
    has_margin = best["confidence"] > max(min_confidence, _MIN_CONFIDENCE_RATIO * default["confidence"])
    if has_margin and is_supported:
        return name
    # Of the candidates, only Windows-1252 and Latin-9 have their lower-case accented letters from 0xDF up.
    high_bytes = data.translate(None, bytes(range(0x80)))
    has_latin_letters = 2 * sum(byte >= 0xDF for byte in high_bytes) >= len(high_bytes) and not has_margin
    has_common_bytes = not (has_margin or is_supported or high_bytes.translate(None, _COMMON_CP1252_BYTES))
    if has_latin_letters or has_common_bytes:
        return _DEFAULT_8_BIT_ENCODING
    raise InputError(f"the file could be encoded in {name} or in windows-1252; {_ADVICE}")
