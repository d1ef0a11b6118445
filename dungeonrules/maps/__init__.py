"""Map shapes, each a way of filling the board. To add one, write a module with a `SHAPE` and name it below.

Every pack needs each shape's parameters, but seldom its code, so a shape imports that only when it is called.
"""

from importlib import import_module

from dungeonrules.maps.plan import Shape

SHAPES: dict[str, Shape] = {name: import_module(f"{__name__}.{name}").SHAPE for name in ("cave", "maze", "rooms")}
