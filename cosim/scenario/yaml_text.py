"""YAML as people mean it: 1e-3 is a number, 010 is ten, ids are text, and no key comes twice."""

import re
from typing import Any

import yaml

from cosim.support.errors import InputError

MAX_BYTES = 10_000_000
MAX_DEPTH = 32
MAX_VALUES = 1_000_000

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WHOLE = re.compile(r"[-+]?\d+(_\d+)*")
_DECIMAL = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?")
_TEXT_LISTS = ("traffic.tracked", "traffic.classes", "devices.ids")
_TEXTS = ("traffic.table.time_format", "description", "traffic.id_pattern")
# A section whose lines are all commented out changes nothing, where null would remove it.
_MAY_BE_BLANK = (
    "description",
    "traffic",
    "devices",
    "uav",
    "radio",
    "buildings",
    "aoi",
    "wireless_power",
    "models",
)
_MERGE_KEY = "<<"


def parse_yaml(text: bytes | str, source: str, key: str = "") -> tuple[Any, dict[str, int]]:
    """The value of a YAML text that stands at `key`, and the line of each dotted key in it."""
    if len(text) > MAX_BYTES:
        raise InputError(f"{source}: larger than the limit of {MAX_BYTES:,} bytes.")
    builder = _Builder(source)
    try:
        _check_nesting(text, source)
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        raise InputError(f"{source}, line {line}: not valid YAML: {error.problem}.{hint}") from None
    except yaml.YAMLError:
        raise InputError(f"{source}: not UTF-8 text. Save it as UTF-8.") from None
    return None if root is None else builder.build(root, key, 0), builder.lines


def _check_nesting(text: bytes | str, source: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise InputError(f"{source}: nested deeper than the limit of {MAX_DEPTH} levels.")


def _scalar(text: str) -> object:
    if len(text) < 100 and _WHOLE.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else _WORDS.get(text.lower(), text)


class _Builder:
    def __init__(self, source: str) -> None:
        self.source = source
        self.lines: dict[str, int] = {}
        self.values = 0

    def build(self, node: yaml.Node, key: str, depth: int) -> Any:
        """Convert the YAML node at the dotted `key` into plain Python values."""
        self.values += 1
        if self.values > MAX_VALUES or depth > MAX_DEPTH:  # aliases multiply and can loop
            raise InputError(f"{self.source}: expands past the limit of {MAX_VALUES:,} values.")
        if isinstance(node, yaml.ScalarNode):
            value = node.value if node.style else _scalar(node.value)
            return node.value if key in _TEXTS and value is not None else value
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, key, depth)
        if key in _TEXT_LISTS:  # the id flow.10 is fine, but 1.10 is not 1.1
            return [item.value for item in node.value if isinstance(item, yaml.ScalarNode)]
        return [self.build(item, key, depth + 1) for item in node.value]

    def _mapping(self, node: yaml.MappingNode, parent: str, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for name_node, value_node in node.value:
            name, line = name_node.value, name_node.start_mark.line + 1
            if not isinstance(name, str):
                raise InputError(f"{self.source}, line {line}: a key should be a plain name.")
            key = f"{parent}.{name}".removeprefix(".")
            if name in mapping:
                raise InputError(
                    f"{self.source}, line {line}: '{key}' was already set on line "
                    f"{self.lines[key]}. Keep one of the two."
                )
            self.lines[key] = line
            if key in _MAY_BE_BLANK and value_node.value == "":
                continue
            mapping[name] = self.build(value_node, key, depth + 1)
        if isinstance(mapping.get(_MERGE_KEY), dict):
            mapping = {**mapping.pop(_MERGE_KEY), **mapping}
        return mapping
