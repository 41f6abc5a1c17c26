"""Tuned parameters as the text of a preset file."""

import io
import json
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from safelife.presets.preset import (
    MERGED_BY_NAME,
    build_preset,
    load_preset,
    overlaid,
    preset_files,
    stock_path,
)
from safelife.presets.tuning import MISSING, Data, differences, merged_data, value_at
from safelife.presets.yaml_nodes import parse_nodes, plain_data, read_bytes
from safelife.support.errors import PresetError


def new_text(data: Data, path: Path, extra: Data) -> str:
    """Only what differs from what a preset there inherits, and the `extra` keys."""
    document = _unshared(differences(data, _inherited(path)) | extra)
    return _checked(_dumped(document, path, default_flow_style=None), data, path)


def edited_text(data: Data, path: Path) -> str:
    """The file as it stands, with its comments and its other keys, changed to give `data`."""
    inherited, old = _inherited(path), read_bytes(path)

    def said(text: bytes) -> Data:
        return plain_data(parse_nodes(text, str(path)))

    try:
        document = said(old) if _is_json(path) else _yaml().load(old)
        _update(document, overlaid(inherited, said(old)), data)
        # What the file only inherited, or shared through an alias, is written out whole.
        so_far = overlaid(inherited, said(_dumped(document, path).encode()))
        for key, value in _unshared(differences(data, so_far)).items():
            if key in MERGED_BY_NAME and document.get(key):
                document[key].update(value)
            else:
                document[key] = value
        return _checked(_dumped(document, path), data, path)
    except (YAMLError, TypeError, AttributeError, LookupError) as error:
        raise PresetError(f"{path.name} cannot take these changes as it stands") from error


def _inherited(path: Path) -> Data:
    return merged_data([stock_path(), *preset_files(path)[:-1]])


def _checked(text: str, data: Data, path: Path) -> str:
    """One library writes YAML and another reads it, so the text is read back before it is saved."""
    texts = [*map(read_bytes, preset_files(path)[:-1]), text.encode()]
    read = build_preset("", "", [parse_nodes(each, str(path)) for each in texts]).values
    wanted = load_preset(differences(data, merged_data([stock_path()]))).values
    if differences(wanted, read):
        raise PresetError(f"{path.name} would not read back as it was tuned")
    return text


def _update(node: Any, old: Any, new: Any) -> None:
    """Change as little of a part of the file as turns what it means from `old` into `new`."""
    for key in new if isinstance(new, dict) else range(len(new)):
        inner, was = value_at(node, (key,)), value_at(old, (key,))
        if was == new[key]:
            continue
        if _alike(inner, new[key]):
            _update(inner, was, new[key])
        elif key not in MERGED_BY_NAME:
            node[key] = _unshared(new[key])
    for key in old.keys() - new.keys() if isinstance(new, dict) else ():
        if value_at(node, (key,)) is not MISSING:
            del node[key]


def _alike(node: Any, value: Any) -> bool:
    if isinstance(value, dict):  # the order of choices matters, so they are replaced whole
        return isinstance(node, dict) and "choices" not in value
    return isinstance(value, list) and isinstance(node, list) and len(node) == len(value)


def _unshared(value: Any) -> Any:
    """A copy whose repeated parts are written out in full, rather than as aliases."""
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    return [_unshared(item) for item in value] if isinstance(value, list) else value


def _with_text_keys(value: Any) -> Any:
    """JSON's keys are all text, so other choices, such as null, are listed beside their weights."""
    if not isinstance(value, dict):
        return [_with_text_keys(item) for item in value] if isinstance(value, list) else value
    choices = value.get("choices")
    if isinstance(choices, dict) and not all(isinstance(key, str) for key in choices):
        return {"choices": list(choices), "weights": list(choices.values())}
    return {key: _with_text_keys(item) for key, item in value.items()}


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _yaml() -> YAML:
    yaml = YAML()
    yaml.allow_duplicate_keys = yaml.preserve_quotes = True
    yaml.width, yaml.representer.sort_base_mapping_type_on_output = 100, False
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dumped(document: Any, path: Path, **settings: Any) -> str:
    if _is_json(path):
        return json.dumps(_with_text_keys(document), indent=2, ensure_ascii=False) + "\n"
    yaml, text = _yaml(), io.StringIO()
    for name, value in settings.items():
        setattr(yaml, name, value)
    yaml.dump(document, text)
    return text.getvalue()
