"""Streams the elements of an XML file, gzipped or not, without expanding entities."""

import contextlib
import gzip
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from xml.parsers import expat

from cosim.support.errors import InputError


@contextlib.contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: a damaged or incomplete gzip file ({error}).") from None


def scan_xml(path: Path, on_element: Callable[[str, dict[str, str]], None]) -> None:
    """Call `on_element(tag, attributes)` for each element. Its ValueErrors gain their place."""

    def refuse_entity(name: str, *_: object) -> None:
        raise ValueError(f"declares the entity '{name}'. Write its content in place")

    parser = expat.ParserCreate()
    parser.StartElementHandler = on_element
    parser.EntityDeclHandler = refuse_entity
    with open_bytes(path) as file:
        try:
            parser.ParseFile(file)
            return
        except expat.ExpatError as error:
            cause = f"not valid XML: {expat.ErrorString(error.code)}"
            if cause.endswith(("no element found", "unclosed token")):
                cause = "the file is cut short"
        except KeyError as error:
            cause = f"the attribute {error} is missing"
        except ValueError as error:
            cause = str(error)
    raise InputError(f"{path}, line {parser.CurrentLineNumber}: {cause}.")
