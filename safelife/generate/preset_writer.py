"""Saving tuned parameters."""

import contextlib
import io
import json
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from safelife.core.errors import PresetError
from safelife.files.atomic import atomic_write
from safelife.files.lookup import is_built_in
from safelife.generate.preset import MERGED_BY_NAME, overlaid, preset_files, stock_path
from safelife.generate.tuning import Changes, Data, differences, merged_data
from safelife.generate.yaml_nodes import parse_nodes, plain_data


def save_preset(data: Data, path: Path, changes: Changes | None = None) -> None:
    """Only what differs from what a preset there inherits.

    With `changes`, they are written into the existing file, which keeps its comments.
    """
    if is_built_in(path):
        raise PresetError("built-in presets are saved as a copy; choose another folder")
    inherited = merged_data([stock_path(), *preset_files(path)[:-1]])
    wanted = _unshared(differences(data, inherited))
    if path.suffix.lower() == ".json":
        text = json.dumps(wanted, indent=2) + "\n"
    elif changes is None or not path.exists():
        text = _dumped(wanted, default_flow_style=None)
    else:
        text = _edited(path, changes, data, inherited)
    with atomic_write(path) as file:
        file.write(text.encode())


def _unshared(value: Any) -> Any:
    """A copy whose repeated parts are written out in full, rather than as aliases."""
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    return [_unshared(item) for item in value] if isinstance(value, list) else value


def _yaml() -> YAML:
    yaml = YAML()
    yaml.allow_duplicate_keys = yaml.preserve_quotes = True
    yaml.width, yaml.representer.sort_base_mapping_type_on_output = 100, False
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dumped(document: Any, **settings: Any) -> str:
    yaml, text = _yaml(), io.StringIO()
    for name, value in settings.items():
        setattr(yaml, name, value)
    yaml.dump(document, text)
    return text.getvalue()


def _edited(path: Path, changes: Changes, data: Data, inherited: Data) -> str:
    def still_wrong() -> Data:
        said = plain_data(parse_nodes(_dumped(document).encode(), str(path)))
        return _unshared(differences(data, overlaid(inherited, said)))

    try:
        document = _yaml().load(path.read_bytes())
        for route, value in changes.items():
            with contextlib.suppress(LookupError, TypeError):
                node = document
                for part in route[:-1]:
                    node = node[part]
                node[route[-1]] = value
        # What the file only inherited, or shared through an alias, is written out whole.
        for key, value in still_wrong().items():
            if key in MERGED_BY_NAME and document.get(key):
                document[key].update(value)
            else:
                document[key] = value
        if not still_wrong():
            return _dumped(document)
    except (YAMLError, TypeError, AttributeError):
        pass
    raise PresetError(f"{path.name} cannot take these changes as it stands; S saves a new file")
