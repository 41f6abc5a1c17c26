"""A preset file as YAML nodes, which remember their lines."""

import io
from pathlib import Path
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from safelife.core.errors import PresetError

MAX_BYTES = 2**20
MAX_VALUES = 100_000
MAX_DEPTH = 40

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def error_at(node: Any, message: str) -> PresetError:
    return PresetError(f"{where(node)}: {message}")


def where(node: Any) -> str:
    return f"{node.start_mark.name}, line {node.start_mark.line + 1}"


def read_bytes(path: Path) -> bytes:
    """JSON is read as the YAML that it also is, but for its tabs."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PresetError(f"{path}: {str(error.strerror).lower()}") from error
    if len(data) > MAX_BYTES:
        raise PresetError(f"{path}: a preset is at most 1 MiB")
    return data.replace(b"\t", b" ") if path.suffix.lower() == ".json" else data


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
    except (yaml.YAMLError, ValueError, LookupError):
        return node.value


def plain_data(node: yaml.Node) -> Any:
    """As lists, dicts and scalars. Keys stay as text, apart from null."""
    if isinstance(node, yaml.MappingNode):
        pairs = entries(node).items()
        return {
            None if key.tag.endswith(":null") else name: plain_data(value)
            for name, (key, value) in pairs
        }
    if isinstance(node, yaml.ScalarNode):
        return scalar_value(node)
    return [plain_data(item) for item in node.value]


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
