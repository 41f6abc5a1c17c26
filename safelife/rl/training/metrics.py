"""What a run logs."""

from typing import Any

from safelife.measure.figures import HEADLINES


class Metrics(dict[str, list[float]]):
    """Lists of values by name, whose means are logged."""

    def add(self, name: str, *values: float) -> None:
        self.setdefault(name, []).extend(values)

    def add_episodes(self, infos: dict[str, Any]) -> None:
        # A level that was left reports directly, and one that timed out under `final_info`.
        for info in (infos, infos.get("final_info", {})):
            for name in info.keys() & HEADLINES:
                self.add(f"episode/{name}", *info[name][info[f"_{name}"]].tolist())
