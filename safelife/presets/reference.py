"""Prints docs/parameters.md from the schema."""

import json
from typing import Any

from safelife.presets import schema
from safelife.presets.preset import stock_defaults

_INTRODUCTION = """\
# Generator parameters

Made from `safelife/presets/schema.py`, which also checks presets. [Generating](generating.md)
explains inheritance and random values.
"""
_SECTIONS = {
    "A preset": schema.PRESET,
    "`partitioning`": schema.PARTITIONING,
    "A layer": schema.LAYER,
    "`pattern`": schema.PATTERN,
    "`tree_lattice`": schema.LATTICE,
    "An agent type": schema.AGENT_TYPE,
}


def reference_page() -> str:
    lines = [_INTRODUCTION]
    stock = stock_defaults()
    for title, record in _SECTIONS.items():
        lines += [f"## {title}\n", "| Key | Is | Default | Meaning |", "|---|---|---|---|"]
        for key, field in record.fields.items():
            default = _shown(stock[key] if record is schema.PRESET else field.default)
            lines.append(f"| `{key}` | {field.type.describe()} | {default} | {field.help} |")
        lines.append("")
    regions = ", ".join(f"`{name}`" for name in stock["named_regions"])
    return "\n".join(
        [*lines, "## Stock regions\n", f"In `levels/presets/_defaults.yaml`: {regions}."]
    )


def _shown(value: Any) -> str:
    text = json.dumps(value, default=lambda _: "random").replace('"', "")
    return "drawn at random" if text == "random" else f"`{text}`" if len(text) < 50 else "stock"


if __name__ == "__main__":
    print(reference_page())
