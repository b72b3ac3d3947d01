"""Streams the elements of an XML file, packed or not, without expanding entities."""

import contextlib
import math
import re
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat

from cosim.formats.opening import open_bytes
from cosim.support.errors import InputError

_BLOCK_BYTES = 250_000


class _RootFoundError(Exception):
    pass


def root_element(path: Path) -> tuple[str, dict[str, str]]:
    """Return the root's tag and attributes, reading no further. Reject declared entities."""

    def stop(tag: str, attributes: dict[str, str]) -> None:
        raise _RootFoundError(tag, attributes)

    try:
        scan_xml(path, stop)
    except _RootFoundError as found:
        return found.args[0], found.args[1]
    raise AssertionError("XML without an element does not parse")


def is_true(text: str) -> bool:
    """Whether SUMO reads this value of an option or attribute as true."""
    return text.lower() in ("1", "true", "yes", "on", "x", "t")


def parse_time_s(text: str) -> float:
    """Convert a SUMO time, either seconds or [days:]hours:minutes:seconds, to seconds."""
    with contextlib.suppress(ValueError):
        parts = zip(reversed(text.split(":")), (1, 60, 3600, 86400), strict=False)
        if math.isfinite(time_s := sum(float(part) * unit for part, unit in parts)):
            return time_s
    raise ValueError(f"'{text}' is not a time")


def scan_xml(
    path: Path,
    on_element: Callable[[str, dict[str, str]], None],
    on_text: Callable[[str], None] | None = None,
    on_end: Callable[[str], None] | None = None,
) -> None:
    """Call `on_element(tag, attributes)` for each element, in file order.

    `on_text` gets the text between tags, perhaps in pieces, and `on_end` each closing tag.
    A ValueError or KeyError from them becomes an InputError that names the file and line.
    """

    def refuse_entity(name: str, *_: object) -> None:
        raise ValueError(f"declares the entity '{name}'. Write its content in place")

    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    parser.CharacterDataHandler, parser.EndElementHandler = on_text, on_end
    parser.EntityDeclHandler = refuse_entity
    with open_bytes(path) as file:
        try:
            start = file.read(_BLOCK_BYTES)
            # Blank lines may not stand before the declaration. Behind it, they keep their count.
            parser.Parse(re.sub(rb"\A(\s+)(<\?xml[^>]*>)", rb"\2\1", start))
            while block := file.read(_BLOCK_BYTES):
                parser.Parse(block)
            parser.Parse(b"", True)
            return
        except expat.ExpatError as error:
            cause = f"not valid XML: {expat.ErrorString(error.code)}"
            if cause.endswith(("no element found", "unclosed token")):
                cause = "the file is cut short"
        except InputError:
            raise
        except KeyError as error:
            cause = f"the attribute {error} is missing"
        except (ValueError, LookupError) as error:  # the latter for an unknown encoding
            cause = str(error)
    raise InputError(f"{path}, line {parser.CurrentLineNumber}: {cause}.")
