"""How the pages lie together for one reader: by stairs, by the reader's joins, and by what must follow from those."""

from itertools import count

from dungeonrules.console.notebook.pages import ORIGIN, SCRAP, Begun, Fact, Join, Kept, Landmark, Page
from dungeonrules.console.notebook.sheets import Sheet, minus, plus
from dungeonrules.interpreter.maps.picture import Look
from dungeonrules.interpreter.model.things import Cell

_MOST_NUMBERS = 200  # any further pages stay scraps


class _Stack:
    """Pages whose places are known from one another, on one floor or several."""

    def __init__(self, page: Page) -> None:
        self.places = {page: ORIGIN}
        self.leads: dict[tuple[Cell, str], Page] = {}  # by a sure departure, the first page that it began


class Binder:
    """It takes facts and joins in the order that they came, so a resumed game has the same page numbers."""

    def __init__(self) -> None:
        self.joins: list[Join] = []
        self.parted: set[Join] = set()
        self.facts_read = 0
        self._facts: list[Fact] = []
        self._stacks: dict[Page, _Stack] = {}
        self._landmarks: dict[Look, Landmark] = {}
        self._numbers: dict[Page, int] = {}

    def read(self, facts: list[Fact]) -> None:
        """Those that are new."""
        for fact in facts[self.facts_read :]:
            self._facts.append(fact)
            self._bind(fact)
        self.facts_read = len(facts)

    def join(self, join: Join) -> None:
        self.joins.append(join)
        self.parted.discard(join)
        self._link(join)
        places = self._stacks[join.onto].places
        if len({plus(cell, at) for page, at in places.items() for cell in page.tiles}) > SCRAP:
            self._number(join.onto)

    def part(self, join: Join) -> None:
        """All that followed from it goes too."""
        if join not in self.joins:
            return
        self.joins.remove(join)
        self.parted.add(join)
        unjoined = self.without(join)
        self._stacks, self._landmarks = unjoined._stacks, unjoined._landmarks
        for fact in self._facts:
            if isinstance(fact, Kept):
                self._number(fact.page)

    def without(self, join: Join) -> "Binder":
        """As the pages would lie then. It gives them no numbers."""
        other = Binder()
        other.read([fact for fact in self._facts if not isinstance(fact, Kept)])
        for each in self.joins:
            if each != join:
                other._link(each)
        return other

    def _bind(self, fact: Fact) -> None:
        match fact:
            case Begun(page):
                self._stacks[page] = _Stack(page)
                if (left := page.departure) and left.is_sure:
                    stack = self._stacks[left.page]
                    first = stack.leads.setdefault((plus(left.cell, stack.places[left.page]), left.way), page)
                    self._link(Join(page, first, ORIGIN))
            case Landmark(page, cell, look):
                known = self._landmarks.setdefault(look, fact)
                self._link(Join(page, known.page, minus(known.cell, cell)))
            case Join():
                self._link(fact)
            case Kept(page):
                self._number(page)

    def _link(self, join: Join) -> None:
        """If two departures turn out to be one, so are the places that they led to."""
        waiting = [join]
        while waiting:
            page, onto, offset = waiting.pop()
            small, large = self._stacks[page], self._stacks[onto]
            if small is large:
                continue
            shift = minus(plus(large.places[onto], offset), small.places[page])
            if len(small.places) > len(large.places):
                small, large, shift = large, small, minus(ORIGIN, shift)
            for each, at in small.places.items():
                large.places[each], self._stacks[each] = plus(at, shift), large
            for (cell, way), led_to in small.leads.items():
                waiting.append(Join(led_to, large.leads.setdefault((plus(cell, shift), way), led_to), ORIGIN))

    def _floor(self, page: Page) -> tuple[_Stack, int]:
        stack = self._stacks[page]
        return stack, stack.places[page][2]

    def _number(self, page: Page) -> None:
        """The lowest that is free. A page that has been joined to an older one has given its own up."""
        holders: dict[tuple[int, tuple[_Stack, int]], Page] = {}
        for each in sorted(self._numbers, key=lambda each: each.index):
            holders.setdefault((each.owner, self._floor(each)), each)
        if (page.owner, self._floor(page)) in holders or len(holders) >= _MOST_NUMBERS:
            return
        self._numbers = {each: self._numbers[each] for each in holders.values()}
        taken = {number for each, number in self._numbers.items() if each.owner == page.owner}
        self._numbers[page] = next(number for number in count(1) if number not in taken)

    def sheets(self, pages: list[Page]) -> dict[Page, Sheet]:
        """The sheet that each is on. Cells and floors count from the earliest page of a stack, so they keep still."""
        firsts: dict[_Stack, Page] = {}
        floors: dict[tuple[Page, int], dict[Page, Cell]] = {}
        for page in pages:
            stack = self._stacks[page]
            first = firsts.setdefault(stack, page)
            east, south, floor = minus(stack.places[page], stack.places[first])
            floors.setdefault((first, floor), {})[page] = (east, south, 0)
        sheets = [Sheet(placed, first, floor) for (first, floor), placed in floors.items()]
        return {page: sheet for sheet in sheets for page in sheet.placed}

    def number(self, sheet: Sheet) -> tuple[int, int] | None:
        """Its owner and its number, unless it is a scrap."""
        return next(((page.owner, self._numbers[page]) for page in sheet.placed if page in self._numbers), None)
