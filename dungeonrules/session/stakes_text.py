"""Stakes in words: a few that tell an option from the others, and the whole picture."""

import math
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from dungeonrules.interpreter.checks.sites import sites
from dungeonrules.interpreter.language.verbs.story import End as Ending
from dungeonrules.interpreter.language.verbs.things import Remove
from dungeonrules.interpreter.model.numbers import Number
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.interpreter.model.steps import If
from dungeonrules.interpreter.model.things import Entry, Stat
from dungeonrules.text import capitalise, format_number, format_signed
from dungeonrules.tools.odds.stakes.lookahead import MARGIN
from dungeonrules.tools.odds.stakes.summary import ChangeOdds, End, KindChange, Stakes
from dungeonrules.tools.odds.stakes.watching import ChangeType, stats_on_screen, stats_read_by

_MOST_PHRASES = 3
_MOST_LISTED = 3  # entries of one kind, each with a line of its own
_MOST_NAMED = 2  # values that a stat may come to have
_WORTH_A_WORD = 0.15  # the chance of a find, or of another question
_ROUND = 5  # points
_NOISE = 0.005  # a contrast that is too slight to show
_ENDS = {End.LOSS: "defeat", End.WIN: "victory", End.DRAW: "a draw"}
_IMPORTANCE = {
    ChangeType.REMOVAL: 8,
    ChangeType.ENCOUNTER: 4,
    ChangeType.INVENTORY: 3,
    ChangeType.MAP: 3,
    ChangeType.NUMBER: 2,
    ChangeType.VALUE: 1,
}
_HARM, _HELP = 6, 4  # in place of that, for losing or gaining some of a stat on which an ending hangs
_VERBS = {-1: "lose", 0: "swap", 1: "gain"}


class Phrase(NamedTuple):
    text: str
    is_danger: bool = False


class _Item(NamedTuple):
    """What could be said of one option."""

    words: str
    chance: float
    size: float = 0  # the mean change, of a number
    importance: int = 0


def format_chance(chance: float, margin: float = 0) -> str:
    """Never 0% or 100% for what is not certain. A rough figure is a round one."""
    step = _ROUND if margin > 2 * MARGIN and 0.05 < chance < 0.95 else 1
    whole = round(100 * chance / step) * step
    if whole in (0, 100) and chance not in (0, 1):
        return ">99%" if whole else "<1%"
    return f"{'~' if margin else ''}{whole}%"


def _likely(words: str, chance: float, stakes: Stakes) -> str:
    if chance == 1:
        return words
    verb = {"−": "lose ", "+": "gain "}.get(words[0], words[0])  # a sign is hard to read after a figure
    return f"{format_chance(chance, stakes.margin)} {verb}{words[1:]}"


@lru_cache(maxsize=1)
def _decisive(pack: Pack) -> set[Stat]:
    tests = [site.part for site in sites(pack) if isinstance(site.part, If)]
    ending = [test for test in tests if any(isinstance(step, Ending | Remove) for step in test.then.steps)]
    return stats_read_by([part for test in ending for part in test.condition.walk()])


def _shift(owner: str, name: str, amounts: Collection[Number]) -> str:
    """They are all gains, or all losses."""
    low, high = min(amounts), max(amounts)
    if low == high and not owner:
        return f"{format_signed(low)} {name}"
    amount = "–".join(dict.fromkeys(map(format_number, (low, high) if low > 0 else (-high, -low))))
    return f"{owner} {_VERBS[1 if low > 0 else -1]}{'s' * bool(owner)} {amount} {name}".lstrip()


def _so_many(name: str, more: int | None) -> str:
    return f"{name} ×{abs(more)}" if more and abs(more) > 1 else name


def _verb(what: ChangeType, change: int | None) -> str:
    verb = _VERBS[max(-1, min(change or 0, 1))]
    return {ChangeType.ENCOUNTER: "meet", ChangeType.MAP: f"the map {verb}s"}.get(what, verb)


def _worded(prospect: ChangeOdds) -> Iterator[_Item]:
    what, owner, name, chances = prospect.type, prospect.owner, prospect.name, prospect.chances
    match what:
        case ChangeType.NUMBER:
            for sign in (-1, 1):
                if amounts := {by: chance for by, chance in chances.items() if by * sign > 0}:
                    part = prospect._replace(chances=amounts)
                    yield _Item(_shift(owner, name, amounts), part.chance, part.mean)
        case ChangeType.REMOVAL:
            yield _Item(f"{owner} gone", prospect.chance)
        case ChangeType.ENCOUNTER | ChangeType.INVENTORY | ChangeType.MAP:
            yield from (_Item(f"{_verb(what, more)} {_so_many(name, more)}", each) for more, each in chances.items())
        case ChangeType.VALUE if len(chances) > _MOST_NAMED:
            yield _Item(f"{owner} {name} changes".lstrip(), prospect.chance)
        case ChangeType.VALUE:
            yield from (_Item(f"{owner} {name}: {now}".lstrip(), chance) for now, chance in chances.items())


def _importance(pack: Pack, prospect: ChangeOdds, item: _Item) -> int:
    is_decisive = prospect.subject in _decisive(pack)
    if prospect.json_key and is_decisive:
        return _HARM if item.size < 0 else _HELP
    is_anothers = prospect.owner and not prospect.json_key and prospect.type is not ChangeType.REMOVAL
    return 0 if is_anothers and not is_decisive else _IMPORTANCE[prospect.type]


def _is_behind_words(pack: Pack, prospect: ChangeOdds) -> bool:
    """Another's stat that the screen puts in its own words, as "Range: long", so that its figure would mean nothing."""
    stat = prospect.subject
    if not (pack.screen and prospect.owner and isinstance(stat, Stat)) or prospect.json_key or stat in _decisive(pack):
        return False
    return all(item.stat != stat.name for panel in pack.screen for line in panel.lines for item in line)


def _items(pack: Pack, stakes: Stakes) -> dict[Hashable, _Item]:
    """Each under a key that is the same for the like item of another option."""
    items: dict[Hashable, _Item] = {}
    for prospect in stakes.changes:
        what, owner, about = prospect.type, prospect.owner, prospect.subject
        if about is None or (about in stats_on_screen(pack) and not _is_behind_words(pack, prospect)):
            for item in _worded(prospect):
                key = (owner, about, item.size < 0) if what is ChangeType.NUMBER else item.words
                items[key] = item._replace(importance=_importance(pack, prospect, item))
    for sort, chance in stakes.kind_changes.items():
        if sort.sign < 0 and _is_surely_lost(sort, stakes):  # even if another of its kind may take its place
            chance = 1
        if (
            chance == 1
            or sort.sign < 0
            or (sort.sign and (sort.type is ChangeType.ENCOUNTER or chance >= _WORTH_A_WORD))
        ):
            words = f"{_verb(sort.type, sort.sign)} {_name_of(sort, stakes)}"
            items[sort] = _Item(words, chance, sort.sign * chance, _IMPORTANCE[sort.type])
    if stakes.topic and (chance := stakes.chance(End.ASKS)) > _WORTH_A_WORD and (chance < 1 or _is_told(stakes)):
        items[End.ASKS] = _Item(_next_question(stakes), chance, importance=_IMPORTANCE[ChangeType.ENCOUNTER])
    return items


def _is_of(sort: KindChange, prospect: ChangeOdds) -> bool:
    return prospect.type is sort.type and isinstance(prospect.subject, Entry) and prospect.subject.kind is sort.kind


def _is_surely_lost(sort: KindChange, stakes: Stakes) -> bool:
    return any(_is_of(sort, each) and each.chances.get(-1) == 1 for each in stakes.changes)


def _goes_with(sort: KindChange, more: int | None) -> bool:
    return ((more or 1) > 0) == (sort.sign > 0)


def _names_of(sort: KindChange, stakes: Stakes) -> set[str]:
    changes = [each for each in stakes.changes if _is_of(sort, each)]
    return {_so_many(each.name, more) for each in changes for more in each.chances if _goes_with(sort, more)}


def _name_of(sort: KindChange, stakes: Stakes) -> str:
    """That of its one entry; or else that of the kind."""
    names = _names_of(sort, stakes)
    return names.pop() if len(names) == 1 else sort.kind.name.replace("_", " ")


def _one_of_many(sort: KindChange, stakes: Stakes) -> str:
    names = sorted(_names_of(sort, stakes))
    listed = f"{', '.join(names[:_MOST_LISTED])} or {len(names) - _MOST_LISTED} more"
    return capitalise(f"{_verb(sort.type, sort.sign)} {_name_of(sort, stakes)}: {listed}")


def _is_told(stakes: Stakes) -> bool:
    """Whether the pack has its own words for what leads to the next question."""
    return stakes.topic[:1].isupper()


def _next_question(stakes: Stakes) -> str:
    first, space, rest = (stakes.topic or "a choice").partition(" ")
    return (first.lower() if first in ("You", "Your", "The", "A", "An", "It") else first) + space + rest


def _contrast(items: list[_Item | None]) -> float:
    """How well it tells the options apart, from 0 to 1."""
    chances = [item.chance if item else 0 for item in items]
    sizes = [item.size if item else 0 for item in items]
    by_size = (max(sizes) - min(sizes)) / (max(map(abs, sizes)) or 1)
    by_words = len({item.words for item in items if item}) > 1
    return min(1, max(max(chances) - min(chances), by_size, by_words / 2))


def menu_phrases(pack: Pack, stakes: Mapping[str, Stakes]) -> dict[str, list[Phrase]]:
    """For each option of a question, the most telling first. Where all is unknown, nothing is said."""
    items = {id: _items(pack, each) for id, each in stakes.items()}
    is_all_unknown = all(each.chance(End.UNKNOWN) == 1 for each in stakes.values())
    keys = dict.fromkeys(key for each in items.values() for key in each)
    worth = {key: _contrast([each.get(key) for each in items.values()]) if len(items) > 1 else 1 for key in keys}
    phrases = {}
    for id, each in stakes.items():
        notable = {key: item for key, item in items[id].items() if worth[key] > _NOISE or item.importance == _HARM}
        telling = [(_weight(item) + worth[key], item) for key, item in notable.items()]
        said = [Phrase(_likely(item.words, item.chance, each)) for item in _in_order(telling, each.chance(End.WIN))]
        unknown = [] if is_all_unknown else _unknown(each)
        phrases[id] = [*_endings(each), *said[: _MOST_PHRASES - len(unknown)], *unknown]
    return phrases


def _weight(item: _Item) -> float:
    """What an option is for comes before a long shot."""
    return item.importance * min(1, item.chance / _WORTH_A_WORD)


def _in_order(telling: list[tuple[float, _Item]], winning: float) -> list[_Item]:
    """What has the very chance of something before it most likely comes with that; only harm is then worth saying."""
    items: list[_Item] = []
    for _, item in sorted(telling, key=lambda pair: -pair[0]):
        is_news = item.chance == 1 or item.chance not in (winning, *(each.chance for each in items))
        if item.importance == _HARM or (is_news and (item.importance or not items)):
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


def lines_of(stakes: Stakes) -> list[tuple[float, Phrase]]:
    """All that may happen, each with its chance."""
    lines = [(stakes.chance(end), Phrase(capitalise(words), end is End.LOSS)) for end, words in _ENDS.items()]
    crowded = [sort for sort in stakes.kind_changes if sort.sign and len(_names_of(sort, stakes)) > _MOST_LISTED]
    lines += [(stakes.kind_changes[sort], Phrase(_one_of_many(sort, stakes))) for sort in crowded]
    met = {each.name for each in stakes.changes if each.type is ChangeType.ENCOUNTER}
    for prospect in sorted(stakes.changes, key=lambda each: (-_IMPORTANCE[each.type], -each.chance)):
        if prospect.type is ChangeType.VALUE and met.issuperset(prospect.chances):  # "Foe: the fox" says no more
            continue
        if any(_is_of(sort, prospect) and all(_goes_with(sort, more) for more in prospect.chances) for sort in crowded):
            continue
        for words, chance, size, _ in _worded(prospect):
            usual = f" ({abs(size) / chance:.1f} on average)" if size and "–" in words else ""
            lines.append((chance, Phrase(capitalise(words) + usual)))
    lines.append((stakes.chance(End.ASKS), Phrase(f"Then {_next_question(stakes)}")))
    lines.append((stakes.chance(End.UNKNOWN), Phrase("The rest is unknown")))
    return [line for line in lines if line[0]] or [(1, Phrase("Nothing is gained or lost"))]


def in_full(stakes: Stakes) -> list[tuple[str, Phrase]]:
    """The whole picture, as lines of two columns."""
    likeliest = sorted(lines_of(stakes), key=lambda line: (not line[1].is_danger, -line[0]))
    lines = [(format_chance(chance, stakes.margin), phrase) for chance, phrase in likeliest]
    points = math.ceil(100 * stakes.margin)
    return lines + [("", Phrase(f"Sampled: each chance is within {points} point{'s' * (points > 1)}"))] * bool(points)
