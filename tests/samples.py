"""Levels and a preset that several test files use."""

from pictures import level

MINE = """\
# My own task.
min_performance: 0.5  # half is enough
board_shape: [14, 14]
partitioning: {min_regions: 1, max_regions: 1}
later_regions: {choices: [mine, twin]}
named_regions:
  mine:
    - &green
      color: green
      pattern: {min_fill: 0.05}
    - color: red  # the weeds
      pattern:
        min_fill: 0.04
  twin: [*green, {color: red, pattern: {min_fill: 0.03}}]
"""
RED_FILL = ("named_regions", "mine", 1, "pattern", "min_fill")
ROOM = level("...... .@.... ...... .....E", name="room")
HEDGE = level(
    """
    ###########
    #....#....#
    #...#g#...#
    #.@.g.g.E.#
    #...#g#...#
    #....#....#
    #.........#
    ###########
    """,
    name="hedge",
)
START = level("......... ...g..... .@g.g..s. ...g..... ......... .E.......", name="tub")

MOVES = "..Rddd"
TUB = """
    ........
    ...g....
    .@g.g...
    ...g....
    ........
    ......E.
"""
