from dungeonrules.maps.picture import Picture
from dungeonrules.maps.plan import Layout, Shape

SHAPE = Shape("", {}, lambda plan: Layout([], []), lambda survey: Picture(()))
