"""A player of Labyrinth who has no memory: each move is decided from the notebook as it is drawn."""

from collections import deque
from random import Random

from dungeonrules.interpreter.maps.board import COMPASS, step
from dungeonrules.interpreter.maps.canvas import side_middle
from dungeonrules.session.notebook import join_event
from dungeonrules.session.notebook.matching import LIKELY

SWEEPING = {"River", "Well", "Chasm"}


class Explorer:
    """Makes for the nearest side that it has not tried, and takes each join that the page's title suggests."""

    def __init__(self, notebook, seed):
        self.notebook, self.random = notebook, Random(seed)

    def suggested_join(self, least=LIKELY):
        view = self.notebook.view(1)
        fit = view.suggested_match
        return view.sheets[0].join_onto(fit.onto, fit.offset) if fit and fit.evidence >= least else None

    def take(self, join):
        self.notebook.record(join_event("join", 1, join))

    def move(self, offered, seeking=""):
        """`seeking` is a tile to go to, if the way is known."""
        view = self.notebook.view(1)
        sheet = view.sheets[0]
        here = view.anchor(sheet)
        tried = {*sheet.sides, *(side_middle(*move) for move in sheet.tried)}
        climbs = [way for way in offered if way in ("up", "down")]
        goals = {cell for cell, look in sheet.tiles.items() if look.name == seeking}
        if way := self._towards(sheet, here, lambda cell, way: self._leads(sheet, cell, way, goals)):
            return way
        if way := self._towards(sheet, here, lambda cell, way: side_middle(cell, way) not in tried):
            return way
        if climbs and self.random.random() < 0.7:
            return self.random.choice(climbs)
        exits = [cell for cell, look in sheet.tiles.items() if look.name in {*SWEEPING, "Stairs"} and cell != here]
        goal = Random(len(view.sheet_of) + len(sheet.tiles)).choice(exits or [here])
        towards = self._towards(sheet, here, lambda cell, way: self._leads(sheet, cell, way, {goal}))
        return towards or self.random.choice([*COMPASS, "skip"])

    def _leads(self, sheet, cell, way, goals):
        return step(cell, way) in goals and self._open(sheet, cell, way)

    @staticmethod
    def _open(sheet, cell, way):
        return sheet.sides.get(side_middle(cell, way)) in ("open", "gap") and (cell, way) not in sheet.tried

    def _towards(self, sheet, here, wanted):
        first, queue = {here: None}, deque([here])
        while queue:
            cell = queue.popleft()
            for way in self.random.sample(COMPASS, 4):
                if wanted(cell, way):
                    return first[cell] or way
                ahead = step(cell, way)
                if self._open(sheet, cell, way) and ahead not in first and sheet.tiles[ahead].name not in SWEEPING:
                    first[ahead] = first[cell] or way
                    queue.append(ahead)
        return None
