"""Map shapes. Each is a module here with a `SHAPE`; to add one, write the module and name it below."""

from importlib import import_module

from dungeonrules.maps.plan import Shape

SHAPES: dict[str, Shape] = {name: import_module(f"{__name__}.{name}").SHAPE for name in ("cave", "maze", "rooms")}
