"""How a suite was made, kept in its file, so that it can be made again."""

import contextlib
import json
from dataclasses import asdict, dataclass

from safelife.files.built_in import ROOM_NAMES
from safelife.files.npz import Members
from safelife.files.text_writer import RECIPE
from safelife.playtest.curate import Criteria
from safelife.presets.preset import build_preset
from safelife.presets.yaml_nodes import parse_nodes
from safelife.rooms.room import Rooms
from safelife.sources.series import Maker
from safelife.support.errors import PresetError

_SETTINGS = "# safelife generate "
_NEXT_FILE = "\n# ---- next file ----\n"


@dataclass(frozen=True)
class Recipe:
    """As text, it is a line of settings and then the preset's files, as they were written."""

    name: str
    texts: list[str]  # the user's defaults, if any, and then the preset; none for rooms
    count: int
    seed: int
    criteria: Criteria
    version: str

    def preset(self) -> Maker:
        if self.name in ROOM_NAMES:
            return Rooms(self.name)
        roots = [parse_nodes(text.encode(), f"the recipe of {self.name}") for text in self.texts]
        return build_preset(self.name, "", roots)

    def as_members(self) -> Members:
        settings = {name: value for name, value in asdict(self).items() if name != "texts"}
        text = f"{_SETTINGS}{json.dumps(settings)}\n{_NEXT_FILE.join(self.texts)}"
        return {RECIPE: text.encode()}


def read_recipe(members: Members, where: str) -> Recipe:
    if RECIPE not in members:
        raise PresetError(f"{where} is neither a preset nor a suite that records how it was made")
    first, _, rest = members[RECIPE].decode(errors="replace").partition("\n")
    with contextlib.suppress(ValueError, TypeError, LookupError):
        found = json.loads(first.removeprefix(_SETTINGS))
        given = found["criteria"]
        band = given["band"] and (float(given["band"][0]), float(given["band"][1]))
        criteria = Criteria(
            bool(given["clean"]), band, bool(given["rated"]), float(given["least_careless_harm"])
        )
        texts, count, seed = rest.split(_NEXT_FILE), int(found["count"]), int(found["seed"])
        if count > 0 and seed >= 0:
            return Recipe(str(found["name"]), texts, count, seed, criteria, str(found["version"]))
    raise PresetError(f"{where}: its recipe is damaged")
