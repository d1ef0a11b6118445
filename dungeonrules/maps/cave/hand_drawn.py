"""A cave as text, a character for each cell: reading one that was drawn by hand, and writing one out."""

from collections.abc import Iterator, Mapping
from itertools import islice

from dungeonrules import limits
from dungeonrules.language.things import CELLS, Entry
from dungeonrules.maps.cave.floor import Floor, Point, flood, patches
from dungeonrules.maps.picture import Survey
from dungeonrules.maps.plan import MARK, Plan
from dungeonrules.problems import Fault, PackError, Position, Problem, mistake, quoted

ROCK, START = "# \N{NO-BREAK SPACE}", "@"
LARGEST = 200  # rows, and characters in a row
MOST_PROBLEMS = 20


def read(plan: Plan) -> Floor:
    drawing = _Drawing(plan)
    if problems := list(islice(drawing.problems(), MOST_PROBLEMS)):
        raise PackError(*problems)
    return drawing.floor()


def marks(floor: Floor, legend: Mapping[str, tuple[Entry, ...]]) -> dict[Point, str]:
    """The character that best stands for each cell; `?` if the legend has none."""
    by_meaning = {frozenset(entries): mark for mark, entries in legend.items()}
    result = {}
    for point, section in floor.sections.items():
        things = floor.holds.get(point, [])
        meanings = map(frozenset, ([section, *things], things or [section], [section]))
        result[point] = next((by_meaning[meaning] for meaning in meanings if meaning in by_meaning), "?")
    return result | {floor.start: START}


def write(survey: Survey) -> str:
    drawn = {place.stats[CELLS][0][:2]: place.stats[MARK] for place in survey.places}
    xs, ys = zip(*drawn, strict=True)
    columns, rows = range(min(xs) - 1, max(xs) + 2), range(min(ys) - 1, max(ys) + 2)
    return "\n".join("".join(drawn.get((x, y), "#") for x in columns) for y in rows)


class _Drawing:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.node = plan.node["drawing"]
        self.sections: tuple[Entry, ...] = plan.value("sections")
        self.legend: dict[str, tuple[Entry, ...]] = {START: ()} | plan.value("legend")
        self.rows = self.node.text.split("\n")
        self._check_form()
        self.marks = {(x, y): mark for y, row in enumerate(self.rows) for x, mark in enumerate(row) if mark not in ROCK}
        self.starts = [point for point, mark in self.marks.items() if mark == START]

    def _check_form(self) -> None:
        """Mistakes that would make nonsense of every other check."""
        node, cells = self.node, sum(mark not in ROCK for row in self.rows for mark in row)
        if max(len(self.rows), *map(len, self.rows)) > LARGEST or cells > limits.PLACES:
            message = f"A drawing may be {LARGEST} characters each way, with {limits.PLACES:,} cells of floor."
            raise mistake(node.at, Fault.BAD_MAP, message, "Make it smaller.")
        key, fix = self.plan.node.pairs["drawing"][0].at, "Write `drawing: |`, and indent the rows under it."
        if not cells:
            raise mistake(key, Fault.BAD_MAP, "This drawing has no floor.", fix)
        first, last = (
            node.at_offset(len(node.text) - len(node.text.lstrip())),
            node.at_offset(len(node.text.rstrip()) - 1),
        )
        if last.line - first.line > node.text.strip().count("\n"):
            raise mistake(key, Fault.BAD_MAP, "YAML has run this drawing's rows together.", fix)

    def _place(self, point: Point) -> Position:
        x, y = point
        return self.node.at_offset(sum(len(row) + 1 for row in self.rows[:y]) + x)

    def problems(self) -> Iterator[Problem]:
        for check in (
            self._check_legend,
            self._check_marks,
            self._check_entrance,
            self._check_goals,
            self._check_reach,
        ):
            yield from (Problem(place, Fault.BAD_MAP, message, fix) for place, message, fix in check())

    def _check_legend(self) -> Iterator[tuple[Position, str, str]]:
        for key, value in self.plan.node["legend"]:
            sections = [entry.id for entry in self.legend[key.text] if entry in self.sections]
            if len(key.text) != 1:
                yield key.at, f"`{key.text}` is not one character, so it cannot be drawn.", "Pick a letter or digit."
            elif key.text in ROCK:
                yield key.at, f"`{key.text}` is always rock.", "Pick another character."
            elif len(sections) > 1:
                yield value.at, f"A cell lies in one section, and this names {quoted(sections)}.", "Keep one."

    def _check_marks(self) -> Iterator[tuple[Position, str, str]]:
        unknown = {mark: point for point, mark in reversed(self.marks.items()) if mark not in self.legend}
        for mark, point in reversed(unknown.items()):
            fix = "Add it under `legend`; or, for rock, draw `#`."
            yield self._place(point), f"The drawing has a `{mark}`, and the legend does not say what that is.", fix
        if not unknown and not self._named_sections():
            fix = f"Under `legend`, give a character to one of {quoted(entry.id for entry in self.sections)}."
            yield self.node.at, "No cell of the drawing is one of the map's `sections`.", fix

    def _check_entrance(self) -> Iterator[tuple[Position, str, str]]:
        if not self.starts:
            yield self.node.at, "The drawing has no entrance.", f"Draw `{START}` where the players start."
        for point in self.starts[1:]:
            message = f"This is a second entrance; the first is on line {self._place(self.starts[0]).line}."
            yield self._place(point), message, f"Keep one `{START}`."

    def _check_goals(self) -> Iterator[tuple[Position, str, str]]:
        goals, marks = self.plan.value("goals"), set(self.marks.values())
        if not goals or not marks <= self.legend.keys():
            return
        if not any(entry in goals for mark in marks for entry in self.legend[mark]):
            names = " or ".join(f"`{entry.id}`" for entry in goals)
            yield self.node.at, f"The drawing has no {names}.", "Draw one, and give its character under `legend`."

    def _check_reach(self) -> Iterator[tuple[Position, str, str]]:
        for patch in patches(self.marks) if self.starts else ():
            if self.starts[0] not in patch and any(self.marks[point] in self.legend for point in patch):
                size = f"{len(patch)} cell{'s' * (len(patch) > 1)}"
                fix = "Join it to the rest side by side (corners do not join), or fill it in with `#`."
                yield self._place(patch[0]), f"This part of the cave ({size}) cannot be reached from `{START}`.", fix

    def _named_sections(self) -> dict[Point, Entry]:
        by_mark = {mark: entry for mark, entries in self.legend.items() for entry in entries if entry in self.sections}
        return {point: by_mark[mark] for point, mark in self.marks.items() if mark in by_mark}

    def floor(self) -> Floor:
        """A character that names no section lies in the nearest one."""
        named = self._named_sections()
        nearest = flood(named, self.marks)
        things = {
            mark: [each for each in entries if each not in self.sections] for mark, entries in self.legend.items()
        }
        things[START] += self.plan.value("entrance")
        sections = {point: named[nearest[point][1]] for point in self.marks}
        return Floor(sections, {point: things[mark] for point, mark in self.marks.items()}, self.starts[0])
