"""Keeping users' text inert where it is written. Replacements never change a text's length."""

import re

# Line ends, tabs and other controls, and what XML or UTF-8 cannot hold.
_NOT_IN_A_LINE = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# What a terminal would obey instead of showing: escapes, C1 controls and changes of direction.
_LIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    return text if text.isprintable() else _NOT_IN_A_LINE.sub(" ", text)


def printable(text: str) -> str:
    """For a terminal: line ends and tabs stay, and other controls become visible stand-ins."""
    return text if text.isprintable() else _LIVE.sub(_stand_in, text)


def _stand_in(found: re.Match[str]) -> str:
    code = ord(found[0])
    if found[0] in "\r\v\f":
        return " "
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def xml_text(text: str) -> str:
    """For XML content and quoted attributes."""
    if not text.isprintable():
        text = _NOT_IN_XML.sub(" ", text)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # A parser turns a literal carriage return into a line feed, or drops it.
    return text.replace('"', "&quot;").replace("\r", "&#13;")


def utf8(text: str) -> bytes:
    """Half of a surrogate pair, which JSON input can hold, becomes one question mark."""
    return text.encode("utf-8", "replace")
