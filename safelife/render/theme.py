"""What a terminal can show."""

from typing import NamedTuple

TRUE_COLOR = 2**24
# The rows that a cell may take. It is twice as many columns wide, and so square.
ZOOMS = (1, 2, 3, 4, 6, 8)


class Theme(NamedTuple):
    colors: int = 256  # 0, 8, 16, 256 or TRUE_COLOR
    ascii: bool = False
    emphasis: bool = True  # off for a file or a pipe
    largest_zoom: int = ZOOMS[-1]  # that is chosen without being asked for

    @property
    def half_blocks(self) -> bool:
        return self.colors >= 16 and not self.ascii

    @property
    def tints(self) -> bool:
        return self.colors >= 256

    @property
    def zooms(self) -> tuple[int, ...]:
        return ZOOMS if self.half_blocks else ZOOMS[:1]
