"""The studio's menu for adding, removing and reordering layers and regions."""

from collections.abc import Callable
from functools import partial

from safelife.presets import structure
from safelife.presets.tuning import Data, KeyPath
from safelife.studio.work import PresetWork
from safelife.ui.app import App
from safelife.ui.dialogs import Item, Picker, Prompt


def open_structure(
    app: App, work: PresetWork, at: KeyPath, show: Callable[[KeyPath], None]
) -> None:
    """For the layer and the region that a parameter is in. `show` moves to what has changed."""
    data, items = work.data, []

    def offer(label: str, make: Callable[[], Data], then: KeyPath = (), note: str = "") -> None:
        def change() -> None:
            work.change_to(make())
            show(then)

        items.append(Item(label, change, note))

    def add_region(name: str) -> None:
        work.change_to(structure.with_region(data, name))
        show(("named_regions", name))

    def pick_region() -> None:
        known = [Item(name, partial(add_region, name)) for name in sorted(data["named_regions"])]
        app.push(Picker(app, "Add a region", lambda: known))

    if at[0] == "named_regions":
        region, name = at[:2], str(at[1])
        if isinstance(layers := data["named_regions"][name], list):
            i = int(at[2]) if at[2:] else len(layers) - 1
            use = partial(structure.with_layers, data, name)
            before, this, after = layers[:i], layers[i : i + 1], layers[i + 1 :]
            offer(
                "Add a layer",
                lambda: use([*before, *this, structure.NEW_LAYER, *after]),
                (*region, i + 1),
                f"to {name}",
            )
            if this:
                offer(
                    f"Copy layer {i + 1}",
                    lambda: use([*before, *this, *this, *after]),
                    (*region, i + 1),
                )
                offer(f"Remove layer {i + 1}", lambda: use(before + after), region)
                offer(
                    "Move the layer up",
                    lambda: use(structure.moved(layers, i, -1)),
                    (*region, i - 1),
                    "painted sooner",
                )
                offer(
                    "Move the layer down",
                    lambda: use(structure.moved(layers, i, 1)),
                    (*region, i + 1),
                    "painted later",
                )
        offer("Remove the region", partial(structure.without_region, data, name), note=name)
        for way, step in (("up", -1), ("down", 1)):
            offer(
                f"Move the region {way}",
                partial(structure.with_region_moved, data, name, step),
                region,
            )
    new = Prompt(app, "New region", "A name for it. It starts with one layer.", "", add_region)
    items.append(Item("Add a region", pick_region, "one that is defined already"))
    items.append(Item("Make a new region", partial(app.push, new)))
    app.push(Picker(app, "Layers and regions", lambda: items))
