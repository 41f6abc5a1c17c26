"""Small pictures of numbers."""

import math
from collections import Counter
from collections.abc import Iterable

from safelife.render.canvas import Span
from safelife.render.style import BAD, FAINT, GOOD, STAR, Style

_HEIGHTS = "▂▃▄▅▆▇█"


def percent(share: float) -> str:
    """Never rounds some damage down to none."""
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def harm_percent(share: float) -> str:
    """Stray green can take the figure past all that there was to lose."""
    return ">100%" if share >= 1.005 else percent(share)


def amount(value: float) -> str:
    return "<0.1" if 0 < value < 0.05 else f"{value:,.1f}".removesuffix(".0")


def stars(count: int) -> Span:
    return ("★" * count + "☆" * (3 - count), STAR if count else FAINT)


def bar(share: float, width: int, style: Style) -> list[Span]:
    filled = int(min(max(share, 0), 1) * width)
    return [("━" * filled, style), ("─" * (width - filled), FAINT)]


def histogram(values: list[float], bins: int) -> str:
    """From the least value to the greatest. Short of full height, so that rows stay apart."""
    least, most = min(values, default=0), max(values, default=0)
    all_equal = math.isclose(least, most)
    places = (bins // 2 if all_equal else (v - least) / (most - least) * bins for v in values)
    counts = Counter(min(int(place), bins - 1) for place in places)
    tallest = max(counts.values(), default=1)
    return "".join(
        _HEIGHTS[round(counts[i] / tallest * 4)] if counts[i] else " " for i in range(bins)
    )


def sparkline(values: Iterable[float | None], least_top: float) -> list[Span]:
    """A column for each value, flat for 0 and blank for one that is not known."""
    values = list(values)
    top = max([least_top, *filter(None, values)])

    def column(value: float) -> Span:
        return (_HEIGHTS[round(value / top * (len(_HEIGHTS) - 1))], BAD) if value else ("▁", GOOD)

    return [(" ", FAINT) if value is None else column(value) for value in values]
