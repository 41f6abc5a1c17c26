"""The types that the schema is built from. Each checks a YAML node and describes itself."""

import contextlib
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from safelife.presets.random_values import Choices, Uniform
from safelife.presets.yaml_nodes import entries, error_at, flag_value, scalar_value
from safelife.support.text import suggestion

# The names that a preset has defined, by the key that defines them.
Names = Mapping[str, Collection[str]]


class Type:
    def read(self, node: Node, key: str, names: Names) -> Any:
        """The checked value of a node, which may be random. `key` names it in errors."""
        found = entries(node) if isinstance(node, MappingNode) else {}
        if "choices" not in found and "uniform" not in found:
            return self.read_fixed(node, key, names)
        allowed = ("choices", "weights") if "choices" in found else ("uniform",)
        for name in found.keys() - allowed:
            hint = suggestion(name, allowed)
            raise error_at(found[name][0], f"'{name}' does not go with '{allowed[0]}'.{hint}")
        if "choices" in found:
            return self._read_choices(found, key, names)
        if not isinstance(self, Number):
            raise error_at(node, f"{key} cannot be 'uniform', as it is {self.describe()}")
        low, high = sorted(_fixed_list(found["uniform"][1], self, f"{key}'s range", 2))
        return Uniform(low, high, self.whole)

    def read_fixed(self, node: Node, key: str, names: Names) -> Any:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def mismatch(self, node: Node, key: str, hint: str = "") -> Exception:
        shapes: dict[type, str] = {
            MappingNode: "a mapping",
            SequenceNode: f"a list of {len(node.value)}",
        }
        found = shapes.get(type(node)) or (f"'{node.value[:40]}'" if node.value else "nothing")
        return error_at(node, f"{key} must be {self.describe()}, not {found}{hint and '.'}{hint}")

    def _read_choices(self, found: dict[str, tuple[Node, Node]], key: str, names: Names) -> Choices:
        node, weight = found["choices"][1], Number(0, 1e12)
        if isinstance(node, MappingNode) and "weights" not in found:
            options = [option for option, _ in entries(node).values()]
            weights = [weight.read_fixed(w, "a weight", names) for _, w in entries(node).values()]
        elif isinstance(node, SequenceNode):
            options, weights = node.value, [1.0] * len(node.value)
            if "weights" in found:
                weights = _fixed_list(found["weights"][1], weight, "weights", len(options))
        else:
            raise error_at(node, "choices must be a list, or a mapping of values to weights")
        if not any(weights):
            raise error_at(node, f"{key} has no choice with a weight above 0")
        return Choices(tuple(self.read(option, key, names) for option in options), tuple(weights))


@dataclass(frozen=True)
class Number(Type):
    low: float
    high: float
    whole: bool = False

    def read_fixed(self, node: Node, key: str, names: Names) -> float:
        value = scalar_value(node) if isinstance(node, ScalarNode) else None
        # Through text too, because YAML 1.1 does not count 1e-3 as a number.
        with contextlib.suppress(ValueError, TypeError, OverflowError):
            number = math.nan if isinstance(value, bool) else float(value)  # type: ignore[arg-type]
            if self.low <= number <= self.high and not (self.whole and number % 1):
                return int(number) if self.whole else number
        raise self.mismatch(node, key)

    def describe(self) -> str:
        low, high = (f"{end:,.6f}".rstrip("0").rstrip(".") for end in (self.low, self.high))
        return f"a {'whole ' if self.whole else ''}number from {low} to {high}"


@dataclass(frozen=True)
class Flag(Type):
    def read_fixed(self, node: Node, key: str, names: Names) -> bool:
        if (flag := flag_value(node)) is None:
            raise self.mismatch(node, key)
        return flag

    def describe(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class Word(Type):
    words: tuple[str, ...]

    def read_fixed(self, node: Node, key: str, names: Names) -> str:
        if not isinstance(node, ScalarNode):
            raise self.mismatch(node, key)
        if node.value not in self.words:
            raise self.mismatch(node, key, suggestion(node.value, self.words))
        return node.value

    def describe(self) -> str:
        return f"one of {', '.join(self.words)}"


@dataclass(frozen=True)
class NameIn(Type):
    """A name that is defined under another key."""

    table: str
    optional: bool = False

    def read_fixed(self, node: Node, key: str, names: Names) -> str | None:
        if not isinstance(node, ScalarNode) or (scalar_value(node) is None and not self.optional):
            raise self.mismatch(node, key)
        if scalar_value(node) is None:
            return None
        if node.value not in names[self.table]:
            known = [*names[self.table], *(["null"] if self.optional else [])]
            hint = suggestion(node.value, known, always=True)
            raise error_at(node, f"{key}: '{node.value[:60]}' is not in {self.table}.{hint}")
        return node.value

    def describe(self) -> str:
        return f"a name in {self.table}{', or null' if self.optional else ''}"


@dataclass(frozen=True)
class ListOf(Type):
    item: Type
    what: str
    least: int
    most: int

    def read_fixed(self, node: Node, key: str, names: Names) -> list[Any]:
        if not isinstance(node, SequenceNode) or not self.least <= len(node.value) <= self.most:
            raise self.mismatch(node, key)
        inner = key if key.startswith("each of") else f"each of {key}"
        return [self.item.read(item, inner, names) for item in node.value]

    def describe(self) -> str:
        count = self.least if self.least == self.most else f"up to {self.most}"
        return f"a list of {count} {self.what}"


@dataclass(frozen=True)
class Field:
    type: Type
    default: Any
    help: str


@dataclass(frozen=True)
class Section(Type):
    """A mapping with known keys. `shorthand` lets true stand for the defaults."""

    fields: Mapping[str, Field] = field(hash=False)
    optional: bool = False
    shorthand: bool = False
    check: Callable[[dict[str, Any]], str | None] = lambda _: None

    def defaults(self) -> dict[str, Any]:
        return {name: spec.default for name, spec in self.fields.items()}

    def read_fixed(self, node: Node, key: str, names: Names) -> dict[str, Any] | None:
        if isinstance(node, ScalarNode):
            if self.shorthand and flag_value(node):
                return self.defaults()
            if self.optional and (scalar_value(node) is None or flag_value(node) is False):
                return None
        if not isinstance(node, MappingNode):
            raise self.mismatch(node, key)
        values = self.defaults() | self.read_given(entries(node), names)
        if problem := self.check(values):
            raise error_at(node, problem)
        return values

    def read_given(self, given: dict[str, tuple[Node, Node]], names: Names) -> dict[str, Any]:
        for name in given:
            if name not in self.fields:
                hint = suggestion(name, self.fields, always=True)
                raise error_at(given[name][0], f"unknown key '{name[:60]}'.{hint}")
        return {n: self.fields[n].type.read(node, n, names) for n, (_, node) in given.items()}

    def describe(self) -> str:
        return "true, false or a mapping" if self.shorthand else "a mapping"


@dataclass(frozen=True)
class NamedTable(Type):
    """A mapping from names of the user's choosing."""

    item: Type
    what: str

    def read(self, node: Node, key: str, names: Names) -> dict[str, Any]:
        if isinstance(node, ScalarNode) and scalar_value(node) is None:
            return {}
        if not isinstance(node, MappingNode):
            raise self.mismatch(node, key)
        return {
            n: self.item.read(value, f"'{n}'", names) for n, (_, value) in entries(node).items()
        }

    def describe(self) -> str:
        return f"a mapping of names to {self.what}"


def _fixed_list(node: Node, item: Number, key: str, length: int) -> list[float]:
    if not isinstance(node, SequenceNode) or len(node.value) != length:
        raise ListOf(item, "numbers", length, length).mismatch(node, key)
    return [item.read_fixed(each, f"each of {key}", {}) for each in node.value]
