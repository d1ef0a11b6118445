"""Which cells of a cave touch."""

from dungeonrules.interpreter.maps.board import Topology

SIDES = Topology.of_squares("west", "east", "north", "south")
ROSE = Topology.of_squares(*SIDES.ways, "northwest", "northeast", "southwest", "southeast")
