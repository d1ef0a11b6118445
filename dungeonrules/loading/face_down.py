"""Which lists lie face down, where the pack does not say."""

from dungeonrules.language.expressions import Call, Read
from dungeonrules.language.nodes import Node
from dungeonrules.language.pack import Panel
from dungeonrules.language.resolving.names import Names
from dungeonrules.language.things import Stat


def turn_face_down(names: Names, kinds: Node, screen: tuple[Panel, ...]) -> None:
    """A list that is filled by chance, and that the screen only counts, is one that the players have not seen."""
    for stat in _only_counted(screen):
        if "face_down" not in kinds[stat.kind.name]["stats"][stat.name]:
            values = [stat.start.tree, *(value for target, value in names.assigned if target is stat)]
            stat.face_down = not stat.hidden and any(value.rolls for value in values)


def _only_counted(screen: tuple[Panel, ...]) -> set[Stat]:
    items = [item for panel in screen for line in panel.lines for item in line]
    parts = [part for item in items if item.text for part in item.text.tree.walk()]
    counted = {part.parts[0] for part in parts if isinstance(part, Call) and part.function.name == "count"}
    reads = [part for part in parts if isinstance(part, Read)]
    listed = {read.name for read in reads if read not in counted} | {item.stat for item in items}
    return {stat for read in reads if read.name not in listed for stat in read.stats}
