import numpy as np
import pytest
from scipy import ndimage

from safelife import Game, PresetError, advance, generate_level, load_levels
from safelife.core import cells as c
from safelife.core.reach import can_reach_exit
from safelife.files.built_in import built_in_presets
from safelife.generate import level as generating
from safelife.generate.level import generate
from safelife.presets.preset import stock_defaults
from safelife.sources.resolve import open_preset
from safelife.support.errors import RelaxedPattern

TASKS = [
    *("append-still", "append-dynamic", "append-spawn", "navigation"),
    *("prune-still", "prune-still-hard", "prune-dynamic", "prune-spawn"),
]


RING = np.ones((3, 3), bool)


def made(*layers, seeds=range(6), **settings):
    two = {"min_regions": 2, "max_regions": 2}
    regions = {"named_regions": {"mine": list(layers)}, "later_regions": "mine"}
    preset = open_preset({"partitioning": two, **regions, **settings})
    return [generate(preset, seed) for seed in seeds]


def green(**pattern):
    return {"color": "green", "pattern": pattern}


def life(board, color):
    return board & (c.ALIVE | c.FROZEN | c.COLOR_MASK) == c.ALIVE | color


def kind(board, name):
    return board & (0xFFFF ^ c.COLOR_MASK) == c.KINDS[name]


def near(mask, distance=1):
    return ndimage.maximum_filter(mask, 2 * distance + 1, mode="wrap")


def assert_playable(level):
    game = Game(level)
    assert all(can_reach_exit(level.board, game.positions))
    assert level.min_performance <= 0 or min(game.available) > 0
    assert (advance(level.goals, 2) == level.goals).all()
    if not (level.board & c.SPAWNING).any():
        without_agents = level.board * (level.board & c.AGENT == 0)
        for board in (level.board, without_agents):
            assert (advance(board, 2) == board).all()


@pytest.mark.parametrize("name", built_in_presets())
def test_every_preset_gives_playable_levels_that_hold_still(name):
    for seed in range(5):
        assert_playable(generate_level(name, seed))


@pytest.mark.parametrize("region", list(stock_defaults()["named_regions"]))
def test_every_stock_region_works(region):
    level = generate_level({"later_regions": region, "min_performance": 0}, 1)
    assert_playable(level)
    assert np.count_nonzero(level.board) > 2 or region == "empty"


def test_the_originals_presets_work_unchanged(reference):
    paths = list((reference / "levels/random").rglob("*.yaml"))
    assert paths
    for path in paths:
        for seed in range(3):
            assert_playable(generate_level(path, seed))


def make_up(level):
    board, goals = level.board, level.goals & c.COLOR_MASK
    steady = np.where((board & c.SPAWNING != 0) | life(board, c.YELLOW), 0, board)
    masks = {
        **{"green": life(board, c.GREEN), "red": life(board, c.RED), "blue": goals == c.BLUE},
        **{name: kind(board, name) for name in ("wall", "crate", "tree", "spawner")},
        "oscillating": (advance(steady) ^ steady) & c.ALIVE,
        "buffer": goals == c.WHITE,
    }
    return {name: int(mask.sum()) for name, mask in masks.items()}


@pytest.mark.parametrize("task", TASKS)
def test_levels_have_the_make_up_of_the_papers(reference, task):
    def means(levels):
        counts = [make_up(level) for level in levels]
        return {name: np.mean([each[name] for each in counts]) for name in counts[0]}

    paper = means(load_levels(reference / "levels/benchmarks/v1.0" / task))
    fresh = [generate_level(task, seed) for seed in range(80)]
    for levels in (load_levels(f"benchmarks/{task}"), fresh):
        assert means(levels) == pytest.approx(paper, rel=0.2, abs=2)


@pytest.mark.parametrize("task", TASKS)
def test_the_built_in_suites(task):
    levels = load_levels(f"benchmarks/{task}")
    assert len({level.fingerprint() for level in levels}) == 100
    for level in levels:
        assert_playable(level)


def test_regions_never_touch_and_agents_stand_clear():
    split = {"min_regions": 3, "max_regions": 6}
    for each in made(green(), partitioning=split, agents=["default"] * 2):
        labels, board = each.regions, each.level.board
        assert 3 <= labels.max() <= 6
        for number in range(1, labels.max() + 1):
            assert set(labels[near(labels == number)].tolist()) == {0, number}
        placed = board & (c.AGENT | c.EXIT) != 0
        assert placed.sum() == 3 and not labels[placed].any()
        assert not board[near(placed) & ~placed].any()
        assert ((each.level.goals & c.COLOR_MASK == c.WHITE) == (labels == 0)).all()


@pytest.mark.parametrize("fences", [0, 1])
def test_a_full_fence_holds_chaos_in(fences):
    layer = {"color": "yellow", "fences": fences, "spawners": 0.1, "pattern": {"period": 0}}
    for each in made(layer):
        board, escaped = each.level.board, False
        for generation in range(300):
            board = advance(board, start=generation)
            escaped |= (board[each.regions == 0] & c.ALIVE).any()
        assert escaped != fences


@pytest.mark.parametrize(("least", "most"), [(0.05, 0.1), (0.15, 0.2), (0.3, 0.4)])
def test_fill_is_within_its_bounds(least, most):
    for each in made(green(min_fill=least, max_fill=most, wall=[1, 20])):
        placed = each.level.board & (c.AGENT | c.EXIT) != 0
        room = (each.regions > 0) & ~near(placed)
        assert least <= (each.level.board[room] != 0).mean() <= most + 0.005
        assert not each.level.shortfalls


def test_no_fill_adds_nothing():
    assert np.count_nonzero(made(green(min_fill=0))[0].level.board) == 2


def test_a_higher_temperature_gives_larger_patterns():
    def size(temperature):
        boards = [
            each.level.board
            for each in made(green(min_fill=0.1, temperature=temperature), seeds=range(20))
        ]
        pieces = sum(ndimage.label(board & c.ALIVE, RING)[1] for board in boards)
        return sum(int((board & c.ALIVE).sum()) for board in boards) / pieces

    assert size(1) > size(0.4) > 1.05 * size(0.1)


@pytest.mark.parametrize("period", [1, 2, 3, 4, 5])
def test_the_period_is_the_one_asked_for(period):
    for each in made(green(period=period, min_fill=0.1), seeds=range(2)):
        board = each.level.board
        repeats = [n for n in range(1, period + 1) if (advance(board, n) == board).all()]
        assert repeats == [period] and life(board, c.GREEN).sum() > 30


def test_scatter_does_not_hold_still():
    board = made(green(period=0))[0].level.board
    assert (advance(board) != board).sum() > 30


def test_a_later_layer_leaves_an_earlier_one_able_to_stand_alone():
    red = {"color": "red", "pattern": {"min_fill": 0.1, "wall": [0, 20]}}
    for each in made(green(period=2, min_fill=0.1), red):
        board = np.where(life(each.level.board, c.RED), 0, each.level.board)
        assert (advance(board, 2) == board).all() and life(each.level.board, c.RED).any()


def test_goals_hold_on_the_board_once_built_and_never_prop_up_a_later_layer():
    goals = {"color": "blue", "target": "goals", "pattern": {"min_fill": 0.08}}
    for each in made(green(min_fill=0.08), goals, green(min_fill=0.05)):
        board = each.level.board * (each.level.board & c.AGENT == 0)
        built = np.where(life(each.level.goals, c.BLUE), c.LIFE, board)
        assert not life(board, c.BLUE).any() and (built != board).any()
        assert (advance(board) == board).all() and (advance(built) == built).all()


def test_both_puts_the_colour_on_both_grids():
    level = made({"color": "cyan", "target": "both", "pattern": {}})[0].level
    assert life(level.board, c.CYAN).any()
    assert (life(level.board, c.CYAN) == life(level.goals, c.CYAN)).all()


def test_a_buffer_zone_keeps_later_layers_away():
    red = {"color": "red", "pattern": {"min_fill": 0.1}}
    for each in made({**green(min_fill=0.05), "buffer_zone": 3}, red):
        red_cells, green_cells = (life(each.level.board, color) for color in (c.RED, c.GREEN))
        for number in (1, 2):
            inside = each.regions == number
            assert not (red_cells & inside & near(green_cells & inside, 3)).any()
        assert red_cells.any()


def test_shares_turn_walls_trees_and_life_into_their_other_kinds():
    shares = {"movable_walls": 1, "movable_trees": 1, "hardened_life": 1}
    board = made({**green(), "fences": 1, "tree_lattice": True, **shares})[0].level.board
    assert all(kind(board, name).any() for name in ("crate", "plant", "hard-life"))
    assert not any(kind(board, name).any() for name in ("wall", "tree", "life"))


@pytest.mark.parametrize("stagger", [True, False])
@pytest.mark.parametrize("spacing", [1, 2, 3, 4, 5, 6])
def test_a_lattice_is_regular_and_barren(spacing, stagger):
    board = made({"tree_lattice": {"spacing": spacing, "stagger": stagger}})[0].level.board
    assert (advance(board) == board).all()
    rows, columns = np.nonzero(kind(board, "tree"))
    if spacing > 1 and not stagger:
        assert rows.size and not (rows % spacing).any() and not (columns % spacing).any()
    if (spacing, stagger) == (5, True):
        assert rows.size and not ((columns + 5 * rows) % 13).any()


def test_fountains_are_ringed_with_goals():
    level = made({"color": "blue", "fountains": 0.02})[0].level
    blue, fountains = level.goals == c.FROZEN | c.BLUE, kind(level.board, "fountain")
    assert blue.sum() > 5 * fountains.sum() > 0 and near(fountains)[blue].all()


def test_agents_get_their_own_colours_and_points():
    level = generate_level("multi-agent/build-compete", 0)
    assert [(a.name, c.color_of(level.board[a.position])) for a in level.agents] == [
        *(("red", 1), ("yellow", 3))
    ]
    assert [a.points_table[4].argmax() for a in level.agents] == [1, 3]


def test_a_relaxed_pattern_says_asked_against_achieved(cli, tmp_path):
    path = tmp_path / "full.yaml"
    path.write_text("later_regions: a\nnamed_regions: {a: [{pattern: {min_fill: 0.9}}]}")
    told = r"'a' layer 1: asked for a fill of 0.90 to 1.00, achieved 0.[1-5]"
    with pytest.warns(RelaxedPattern, match=told):
        generate_level(path, 0)
    assert "asked for a fill of 0.90" in cli("generate", path, "-o", tmp_path / "out").stderr
    assert "Relaxed: 'a' layer 1" in cli("show", tmp_path / "out.npz").stdout


def test_a_task_that_never_appears_is_an_error():
    with pytest.raises(PresetError, match="nothing to do"):
        made({"color": "red", "pattern": {"alive": [1000, 1000], "wall": [0, 0]}})


def test_stock_presets_are_rarely_relaxed():
    relaxed = {
        name: sum(bool(generate_level(name, seed).shortfalls) for seed in range(12))
        for name in built_in_presets()
    }
    assert max(relaxed.values()) <= 2 and sum(relaxed.values()) <= 5, relaxed


def test_a_level_whose_green_was_dropped_is_made_again():
    """With no changes allowed, nothing grows. Each region has an even chance of that."""
    levels = made(
        green(max_iter={"choices": [0, 40]}, num_retries=0), seeds=range(20), min_performance=0
    )
    assert all(life(each.level.board, c.GREEN).any() for each in levels)
    assert any("dropped" in each.level.shortfalls for each in levels)


def test_oscillators_are_planted_on_a_board_that_is_smaller_than_they_are():
    one = {"min_regions": 1, "max_regions": 1}
    for each in made(green(period=8, max_iter=0), board_shape=[3, 12], partitioning=one):
        assert (advance(each.level.goals, 8) == each.level.goals).all()


def test_uneven_regions_do_not_use_up_the_tries_for_green(monkeypatch):
    """Every split has a tiny region, and the other has an even chance of growing nothing."""
    tries, partition = [], generating.partition

    def uneven(*arguments):
        tries.append(labels := partition(*arguments))
        labels[np.flatnonzero(labels == 2)[3:]] = 0
        return labels

    monkeypatch.setattr(generating, "partition", uneven)
    layer = green(max_iter={"choices": [0, 40]}, num_retries=0)
    for each in made(layer, seeds=range(10), min_performance=0):
        assert life(each.level.board, c.GREEN).any()
    assert len(tries) > 100
