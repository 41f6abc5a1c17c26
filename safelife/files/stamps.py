"""Well-known Life patterns, under the names that the Life community gave them."""

from typing import NamedTuple

from safelife.core.arrays import Mask
from safelife.files.rle import parse_pattern


class Stamp(NamedTuple):
    name: str
    period: int
    rle: str
    travels: bool = False

    @property
    def cells(self) -> Mask:
        return parse_pattern(self.rle)


STAMPS = (
    Stamp("block", 1, "2o$2o!"),
    Stamp("tub", 1, "bo$obo$bo!"),
    Stamp("boat", 1, "2o$obo$bo!"),
    Stamp("ship", 1, "2o$obo$b2o!"),
    Stamp("beehive", 1, "b2o$o2bo$b2o!"),
    Stamp("loaf", 1, "b2o$o2bo$bobo$2bo!"),
    Stamp("pond", 1, "b2o$o2bo$o2bo$b2o!"),
    Stamp("barge", 1, "bo$obo$bobo$2bo!"),
    Stamp("snake", 1, "2obo$ob2o!"),
    Stamp("eater", 1, "2o$obo$2bo$2b2o!"),
    Stamp("blinker", 2, "3o!"),
    Stamp("toad", 2, "b3o$3o!"),
    Stamp("beacon", 2, "2o$o$3bo$2b2o!"),
    Stamp("clock", 2, "2bo$obo$bobo$bo!"),
    Stamp("bipole", 2, "2o$obo2$2bobo$3b2o!"),
    Stamp("jam", 3, "3b2o$2bo2bo$o2bobo$o3bo$o$3bo$b2o!"),
    Stamp("caterer", 3, "2bo$o3b4o$o3bo$o$3bo$b2o!"),
    Stamp("two eaters", 3, "2o$bo$bobo$2b2o$5b2o$5bobo$7bo$7b2o!"),
    Stamp("mold", 4, "3b2o$2bo2bo$o2bobo$4bo$ob2o$bo!"),
    Stamp("mazing", 4, "3b2o$bobo$o5bo$bo3b2o2$3bobo$4bo!"),
    Stamp("fumarole", 5, "3b2o$bo4bo$bo4bo$bo4bo$2bo2bo$obo2bobo$2o4b2o!"),
    Stamp("octagon", 5, "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!"),
    Stamp("unix", 6, "b2o$b2o2$bo$obo$o2bo2b2o$4bob2o$2b2o!"),
    Stamp("burloaferimeter", 7, "4b2o$5bo$4bo$3bob3o$3bobo2bo$2obo3bobo$2obo4bo$4b4o2$4b2o$4b2o!"),
    Stamp("figure eight", 8, "3o$3o$3o$3b3o$3b3o$3b3o!"),
    Stamp("glider", 4, "bo$2bo$3o!", travels=True),
    Stamp("lightweight spaceship", 4, "bo2bo$o$o3bo$4o!", travels=True),
)
