"""A preset file as YAML nodes, which remember their lines."""

import contextlib
import io
import json
import re
from pathlib import Path
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from safelife.support.errors import PresetError

MAX_BYTES = 2**20
MAX_VALUES = 100_000
MAX_DEPTH = 40

# Text from a web page or a word processor has spaces that look ordinary, and that YAML takes for
# letters. These are their UTF-8 bytes.
_ODD_SPACE = re.compile(rb"\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe3\x80\x80")
_SURROGATE_PAIR = re.compile(rb"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.I)

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def error_at(node: Any, message: str) -> PresetError:
    return PresetError(f"{where(node)}: {message}")


def where(node: Any) -> str:
    return f"{node.start_mark.name}, line {node.start_mark.line + 1}"


def read_bytes(path: Path) -> bytes:
    """With ordinary spaces. JSON is read as the YAML that it nearly is."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PresetError(f"{path}: a preset is at most 1 MiB")
        data = path.read_bytes()
    except OSError as error:
        raise PresetError(f"{path}: {str(error.strerror).lower()}") from error
    if path.suffix.lower() == ".json":
        data = _SURROGATE_PAIR.sub(_as_yaml_escape, data.replace(b"\t", b" "))
    return _ODD_SPACE.sub(b" ", data)


def _as_yaml_escape(found: re.Match[bytes]) -> bytes:
    return json.loads(b'"%s"' % found[0]).encode("unicode_escape")


def parse_nodes(data: bytes, name: str) -> yaml.Node:
    stream = io.BytesIO(data)
    stream.name = name
    try:
        _check_size(stream)
        stream.seek(0)
        node = yaml.compose(stream, _Loader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, data, name) from error
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise PresetError(f"{name}, line {line}: not UTF-8 text ({error.reason})") from error
    if node is None or node.tag.endswith(":null"):
        raise PresetError(f"{name}: the file is empty; a preset is a mapping of parameters")
    return node


def scalar_value(node: yaml.ScalarNode) -> Any:
    """None, a bool, a number or else the text."""
    if not node.tag.endswith((":null", ":bool", ":int", ":float")):
        return node.value
    try:
        return SafeConstructor().construct_object(node)
    except yaml.YAMLError, ValueError, LookupError:
        return node.value


def flag_value(node: yaml.Node) -> bool | None:
    """True or false, in any of YAML's words for them, quoted or not. None for anything else."""
    if not isinstance(node, yaml.ScalarNode):
        return None
    return (SafeConstructor.bool_values | {"1": True, "0": False}).get(node.value.lower())


def plain_data(node: yaml.Node, keys_are_values: bool = False) -> Any:
    """As lists, dicts and scalars. Keys stay as text, but for those of a mapping of choices."""
    if isinstance(node, yaml.MappingNode):
        return {
            plain_data(key) if keys_are_values else name: plain_data(value, name == "choices")
            for name, (key, value) in entries(node).items()
        }
    if not isinstance(node, yaml.ScalarNode):
        return [plain_data(item) for item in node.value]
    if not node.style and re.fullmatch(r"[-+]?[\d.]*\d\.?[eE][-+]?\d+", node.value):
        with contextlib.suppress(ValueError):
            return float(node.value)  # YAML 1.1 does not count 1e-3 as a number
    # A region may be called `no`, so only these two words stop being text.
    is_word = node.tag.endswith(":bool") and node.value.lower() not in ("true", "false")
    return node.value if is_word else scalar_value(node)


def entries(node: yaml.MappingNode) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """Key text -> (key, value), with merge keys applied. The last of a repeated key wins."""
    try:
        SafeConstructor().flatten_mapping(node)
    except yaml.MarkedYAMLError as error:
        raise error_at(node, str(error.problem)) from error
    for key, _ in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise error_at(key, "a key must be a plain name")
    return {key.value: (key, value) for key, value in node.value}


def _check_size(stream: io.BytesIO) -> None:
    """Counts values as aliases would expand them, before anything recurses."""
    total, depths = 0, [0]
    anchors: dict[str | None, tuple[int, int]] = {}  # name -> (values, depth)
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(stream, _Loader):
        values, depth = 0, 0
        if isinstance(event, yaml.AliasEvent):
            if any(event.anchor == anchor for anchor, _ in opened):
                raise error_at(event, f"the alias *{event.anchor} contains itself")
            values, depth = anchors.get(event.anchor, (1, 0))
        elif isinstance(event, yaml.ScalarEvent):
            values = 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            depths.append(0)
            values = 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), depth = opened.pop(), depths.pop() + 1
            anchors[anchor] = (total - before, depth)
        total, depths[-1] = total + values, max(depths[-1], depth)
        if total > MAX_VALUES:
            raise error_at(event, f"with aliases expanded, it has over {MAX_VALUES:,} values")
        if len(opened) + depth > MAX_DEPTH:
            raise error_at(event, f"it is nested over {MAX_DEPTH} deep")


def _syntax_error(error: yaml.MarkedYAMLError, data: bytes, name: str) -> PresetError:
    for number, line in enumerate(data.splitlines(), start=1):
        if line.startswith((b"<<<<<<<", b">>>>>>>")):
            return PresetError(f"{name}, line {number}: an unresolved merge conflict")
        if line.startswith(b"```"):
            return PresetError(f"{name}, line {number}: ``` is Markdown, not YAML; delete the line")
    mark = error.problem_mark or error.context_mark
    number = mark.line + 1 if mark else 1
    tabbed = data.splitlines()[number - 1 : number] and b"\t" in data.splitlines()[number - 1]
    hint = " (indent with spaces, not tabs)" if tabbed else ""
    context = error.context_mark
    started = (
        f", {error.context} from line {context.line + 1}"
        if context and context.line + 1 != number
        else ""
    )
    return PresetError(f"{name}, line {number}: not valid YAML: {error.problem}{started}{hint}")
