"""A hint in three stages: an idea, then a cell, then the keys."""

from typing import NamedTuple

from safelife.core import cells
from safelife.core.torus import OFFSETS, Position
from safelife.game.game import Game
from safelife.plan import deeds as bits
from safelife.plan.fairness import deeds
from safelife.play.coach import Advice
from safelife.render.legend import agent_name, name_of
from safelife.support.text import counted
from safelife.ui.play.explain import key_for

_MOST_KEYS = 14


class Hint(NamedTuple):
    stages: list[str]
    cell: Position | None = None  # marked from the second stage on


def hint_for(advice: Advice, game: Game, who: int) -> Hint:
    if not advice.clean and advice.undo:
        steps = counted(advice.undo, "step")
        return Hint(
            [f"No clean way was found from here. Undo {steps}, to step {game.steps - advice.undo}."]
        )
    if not advice.turns:
        return Hint(["No way out was found from here. z undoes; r restarts."])
    done = list(deeds(game, advice.turns, who))
    work = [i for i, each in enumerate(done) if each.bits not in (bits.STANDS, bits.WAITS)]
    first = done[(count := work[0] + 1 if work else len(done)) - 1]
    before, place, action = first.before, first.place, advice.turns[count - 1][who]
    if first.bits & bits.PULLS and not first.bits & bits.PUSHES:
        behind = zip(before.positions[who], OFFSETS[action - 1], game.board.shape, strict=True)
        row, column = ((at - offset) % side for at, offset, side in behind)
        place = row, column
    thing = name_of(int(before.board[place]))
    if not work:
        waits = any(each.bits == bits.WAITS for each in done)
        idea, deed = (
            "All that is left is to reach the exit" + ", at the right moment" * waits,
            "Leave by the marked exit",
        )
    elif first.bits & (bits.PUSHES | bits.PULLS):
        idea = f"The {thing} would be better somewhere else"
        verb, way = (
            "Push" if first.bits & bits.PUSHES else "Pull",
            cells.DIRECTIONS[(action - 1) % 4],
        )
        deed = f"{verb} the marked {thing} {way}"
    elif first.bits & bits.MAKES:
        on_goal = cells.is_goal(cells.color_of(int(before.goals[place])))
        idea = (
            "One of the goals can be filled now"
            if on_goal
            else "A cell of your own, in the right place, would help"
        )
        deed = "Make a cell at the mark"
    else:
        swap = any(done[i].bits & bits.MAKES and done[i].place == place for i in work[1:2])
        idea = f"Some {thing} can go now" + (", if you put your own in its place" * swap)
        deed = "Remove the marked cell"
    own = game.level.hint if advice.authored and (work or not game.steps) else ""
    keys = " ".join(key_for(turn[who]) for turn in advice.turns[: min(count, _MOST_KEYS)])
    whose = f" for {agent_name(game.level, who)}" if len(game.playing) > 1 else ""
    harm = "" if advice.clean else ", with some harm"
    left = f"{counted(len(advice.turns), 'step')} to the exit{harm}"
    stages = [own or f"{idea}.", f"{deed}.", f"press  {keys}   ({left})"]
    more = ("  h marks a cell.", "  h gives the keys.", "")
    return Hint(
        [f"Hint{whose}: {text}{end}" for text, end in zip(stages, more, strict=True)], place
    )
