"""Stakes in words: a few that tell an option from the others, and the whole picture."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from dungeonrules.analysis.stakes import End, Prospect, Sort, Stakes, What
from dungeonrules.analysis.stakes.watching import stats_on_screen, stats_read_by
from dungeonrules.language.pack import Pack
from dungeonrules.language.things import Entry, Stat
from dungeonrules.language.values import show_number, signed

_MOST_PHRASES = 3
_MOST_NAMED = 2  # values that a stat may come to have
_NOISE = 0.005  # a contrast that is too slight to show
_ENDS = {End.LOSS: "defeat", End.WIN: "victory", End.DRAW: "a draw"}
_IMPORTANCE = {What.GOES: 8, What.MEETS: 4, What.HOLDS: 3, What.SHIFTS: 2, What.BECOMES: 1}
_DECISIVE = 6  # in place of that, for a stat that `ends` reads


class Phrase(NamedTuple):
    text: str
    is_danger: bool = False


class _Item(NamedTuple):
    """What could be said of one option."""

    words: str
    chance: float
    importance: int
    size: float = 0  # the mean change, of a number


def percent(chance: float, is_exact: bool = True) -> str:
    """Never 0% or 100% for what is not certain."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{'' if is_exact else '~'}{round(100 * chance)}%"


def _likely(words: str, chance: float, stakes: Stakes) -> str:
    return words if chance == 1 else f"{percent(chance, not stakes.margin)} {words}"


@lru_cache(maxsize=1)
def _decisive(pack: Pack) -> set[Stat]:
    return stats_read_by(pack.ends.steps.walk())


def _shift(prospect: Prospect) -> str:
    low, high, whose = min(prospect.chances), max(prospect.chances), prospect.whose
    if low < 0 < high or (low == high and not whose):
        amount = signed(low) if low == high else f"{signed(low)} to {signed(high)}"
        return f"{whose} {amount} {prospect.name}".lstrip()
    least, most = sorted([abs(low), abs(high)])
    amount = show_number(least) if least == most else f"{show_number(least)}–{show_number(most)}"
    return f"{whose} {'lose' if low < 0 else 'gain'}{'s' * bool(whose)} {amount} {prospect.name}".lstrip()


def _so_many(name: str, more: int | None) -> str:
    return f"{name} ×{abs(more)}" if more and abs(more) > 1 else name


def _worded(prospect: Prospect) -> Iterator[tuple[str, float]]:
    name, chances = prospect.name, prospect.chances
    match prospect.what:
        case What.SHIFTS:
            yield _shift(prospect), prospect.chance
        case What.GOES:
            yield f"{prospect.whose} gone", prospect.chance
        case What.MEETS | What.HOLDS:
            for more, chance in chances.items():
                yield f"{_verb(prospect.what, (more or 0) < 0)} {_so_many(name, more)}", chance
        case What.BECOMES if len(chances) > _MOST_NAMED:
            yield f"{prospect.whose} {name} changes".lstrip(), prospect.chance
        case What.BECOMES:
            yield from ((f"{prospect.whose} {name}: {now}".lstrip(), chance) for now, chance in chances.items())


def _verb(what: What, is_loss: bool) -> str:
    return "meet" if what is What.MEETS else "lose" if is_loss else "gain"


def _items(pack: Pack, stakes: Stakes) -> dict[Hashable, _Item]:
    """Each under a key that is the same for the like item of another option."""
    items: dict[Hashable, _Item] = {}
    names: dict[Sort, set[str]] = defaultdict(set)
    for prospect in stakes.prospects:
        what, about = prospect.what, prospect.about
        if isinstance(about, Entry):
            for more in prospect.chances:
                names[Sort(what, about.kind, (more or 0) < 0)].add(_so_many(prospect.name, more))
        elif about is None or about in stats_on_screen(pack):
            importance = _DECISIVE if about in _decisive(pack) and not prospect.whose else _IMPORTANCE[what]
            for words, chance in _worded(prospect):
                key, size = ((prospect.whose, about), prospect.mean) if what is What.SHIFTS else (words, 0)
                items[key] = _Item(words, round(chance, 9), importance, size)
    for sort, chance in stakes.sorts.items():
        name = sort.kind.name.replace("_", " ") if len(names[sort]) > 1 else min(names[sort])
        items[sort] = _Item(f"{_verb(sort.what, sort.is_loss)} {name}", round(chance, 9), _IMPORTANCE[sort.what])
    if 0 < (chance := stakes.chance(End.ASKS)) < 1:
        items[End.ASKS] = _Item(_next_question(stakes), round(chance, 9), _IMPORTANCE[What.HOLDS])
    return items


def _next_question(stakes: Stakes) -> str:
    return f"choose {stakes.topic.replace('_', ' ')}" if stakes.topic else "a choice"


def _contrast(items: list[_Item | None]) -> float:
    """How well it tells the options apart, from 0 to 1."""
    chances = [item.chance if item else 0 for item in items]
    sizes = [item.size if item else 0 for item in items]
    by_size = (max(sizes) - min(sizes)) / (max(map(abs, sizes)) or 1)
    by_words = len({item.words for item in items if item}) > 1
    return min(1, max(max(chances) - min(chances), by_size, by_words / 2))


def brief(pack: Pack, stakes: Mapping[str, Stakes]) -> dict[str, list[Phrase]]:
    """For each option of a question, the most telling first. Where all is unknown, nothing is said."""
    items = {id: _items(pack, each) for id, each in stakes.items()}
    is_all_unknown = all(each.chance(End.UNKNOWN) == 1 for each in stakes.values())
    keys = dict.fromkeys(key for each in items.values() for key in each)
    worth = {key: _contrast([each.get(key) for each in items.values()]) if len(items) > 1 else 1 for key in keys}
    phrases = {}
    for id, each in stakes.items():
        telling = [(item.importance * (1 + worth[key]), item) for key, item in items[id].items() if worth[key] > _NOISE]
        said = [Phrase(_likely(item.words, item.chance, each)) for item in _in_order(telling)]
        unknown = [] if is_all_unknown else _unknown(each)
        phrases[id] = [*_endings(each), *said[: _MOST_PHRASES - len(unknown)], *unknown]
    return phrases


def _in_order(telling: list[tuple[float, _Item]]) -> list[_Item]:
    """What has the very chance of something before it most likely comes with that, and is left out."""
    items: list[_Item] = []
    for _, item in sorted(telling, key=lambda pair: -pair[0]):
        if item.chance == 1 or item.importance >= _DECISIVE or all(item.chance != each.chance for each in items):
            items.append(item)
    return items


def _endings(stakes: Stakes) -> Iterator[Phrase]:
    for end, words in _ENDS.items():
        if chance := stakes.chance(end):
            text = _likely(words, chance, stakes)
            yield Phrase(f"! {text.upper()}", is_danger=True) if end is End.LOSS else Phrase(text)


def _unknown(stakes: Stakes) -> list[Phrase]:
    chance = stakes.chance(End.UNKNOWN)
    return [Phrase(_likely("unknown", chance, stakes))] if chance else []


def _usual(prospect: Prospect) -> str:
    if prospect.what is not What.SHIFTS or len(prospect.chances) == 1:
        return ""
    mean, goes_both_ways = prospect.mean / prospect.chance, min(prospect.chances) < 0 < max(prospect.chances)
    return f" ({f'{mean:+.1f}' if goes_both_ways else f'{abs(mean):.1f}'} on average)".replace("-", "−")


def in_full(stakes: Stakes) -> list[tuple[str, Phrase]]:
    """Lines of a chance, and what has it."""
    lines = [(stakes.chance(end), Phrase(capital(words), end is End.LOSS)) for end, words in _ENDS.items()]
    for prospect in sorted(stakes.prospects, key=lambda each: (-_IMPORTANCE[each.what], -each.chance)):
        lines += [(round(chance, 9), Phrase(capital(words) + _usual(prospect))) for words, chance in _worded(prospect)]
    lines.append((stakes.chance(End.ASKS), Phrase(f"Then {_next_question(stakes)}")))
    lines.append((stakes.chance(End.UNKNOWN), Phrase("The rest is unknown")))
    worded = [(percent(chance, not stakes.margin), phrase) for chance, phrase in lines if chance]
    if stakes.margin:
        points = math.ceil(100 * stakes.margin)
        return [*worded, ("", Phrase(f"Sampled: each chance is within {points} point{'s' * (points > 1)}"))]
    return worded or [("100%", Phrase("Nothing on the screen changes"))]
