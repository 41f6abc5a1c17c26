from safelife import load_levels
from safelife.core.moves import format_moves
from safelife.play.harm import assess_harm
from safelife.play.meter import Meter
from safelife.render.sights import Mark

from pictures import played

SIGNS = {Mark.NONE: ".", Mark.LOST: "x", Mark.DOOMED: "!", Mark.STRAY: "+", Mark.SPREADING: ","}
TUB = "........ ...g.... .@g.g... ...g.... ........ ........"
BLOCK = "........ .@gg.... ..gg.... ........ ........"


def marked(picture, moves):
    marks, _ = assess_harm(played(picture, moves).comparison())
    return ["".join(SIGNS[mark] for mark in row) for row in marks.tolist()]


def test_lost_is_dead_now_and_doomed_is_still_alive():
    assert marked(TUB, "R")[1:4] == ["...x....", "..x.!...", "...x...."]


def test_a_block_that_regrows_is_no_longer_marked():
    assert marked(BLOCK, "R")[1] == "..x....." and set("".join(marked(BLOCK, "Rl"))) == {"."}


def test_only_the_steps_that_do_harm_are_called_harmful():
    game, meter = played(load_levels("trick-shots")[4], "rrrDrDL"), Meter()
    meter.note(0, game)
    meter.work(0)
    while meter.busy:
        pass
    assert format_moves(meter.current.harmful_moves) == "r"
