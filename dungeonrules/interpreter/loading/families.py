"""`clubs: {each: rank in 2 to 14}` stands for the entries `clubs_2` to `clubs_14`."""

import re
from contextlib import suppress
from dataclasses import replace

from dungeonrules import limits
from dungeonrules.interpreter.language.resolver.symbols import SymbolTable
from dungeonrules.interpreter.loading.entry_shape import checked_entry
from dungeonrules.interpreter.model.pack import MEMBERS
from dungeonrules.interpreter.model.ranges import parse_ranges
from dungeonrules.interpreter.model.things import COMMON_FIELDS, Entry, Family, Kind, new_entry
from dungeonrules.interpreter.model.yaml_nodes import YamlNode
from dungeonrules.problems import Code, PackError, pack_error, suggest

_USAGE = "Write it like `each: rank in 2 to 14`, with plain numbers from 0 up."


def written_under(
    names: SymbolTable, pack: YamlNode, kind: Kind, key: YamlNode, node: YamlNode
) -> list[tuple[Entry, YamlNode]]:
    """The entries that one name stands for, each with what it states."""
    if "each" in node and "each" not in kind.stats and "each" not in kind.fields:
        each, node = (
            node["each"],
            replace(node, pairs={word: pair for word, pair in node.pairs.items() if word != "each"}),
        )
        with names.collecting():
            return _family(names, pack, kind, key, checked_entry(names, kind, key, node), each)
        node = YamlNode("broken", node.at)
    return [(new_entry(key.text, kind, key.at), checked_entry(names, kind, key, node))]


def members(pack: YamlNode, kind: str, name: str) -> list[str]:
    """The entries that a name stands for, if it is a sound family."""
    declared = pack["kinds"][kind]
    known = [*COMMON_FIELDS, *declared["fields"].pairs, *declared["stats"].pairs]
    if "each" not in known:
        with suppress(PackError):
            return [f"{name}_{number}" for number in _numbers(kind, known, pack[kind][name]["each"])[1]]
    return []


def _family(
    names: SymbolTable, pack: YamlNode, kind: Kind, key: YamlNode, node: YamlNode, each: YamlNode
) -> list[tuple[Entry, YamlNode]]:
    varies, numbers = _numbers(kind.name, [*kind.fields, *kind.stats], each)
    names.families[key.text] = family = Family(key.text, key.at, varies=varies)
    sections = [pack[name] for name in ("settings", "formulas", "tables", "kinds", *names.kinds)]
    written = []
    for number in numbers:
        names.spend(20 + len(sections))
        entry = new_entry(f"{key.text}_{number}", kind, key.at)
        if any(entry.id in section for section in sections):
            names.report(each.at, Code.NAME_CLASH, f"This makes `{entry.id}`, and that name is taken.", "Rename one.")
        entry.member_of += (family,)
        entry.groups_in += (family,)
        value = YamlNode("text", each.at, varies), YamlNode("text", each.at, str(number))
        written.append((entry, replace(node, pairs=node.pairs | {varies: value} | pack[MEMBERS][entry.id].pairs)))
    family.entries = tuple(entry for entry, _ in written)
    return written


def _numbers(kind: str, known: list[str], each: YamlNode) -> tuple[str, list[int]]:
    parts = re.fullmatch(r"(\w+) in \[?(\d[-\d, to]*)\]?", each.text)
    if not parts:
        raise pack_error(each.at, Code.BAD_RANGE, "An entry's `each` needs a field and a range.", _USAGE)
    if parts[1] not in known:
        fix = suggest(parts[1], known, f"Declare it under `fields`, as `{parts[1]}: number`.")
        raise pack_error(each.at, Code.UNKNOWN_NAME, f"The {kind} have no `{parts[1]}`.", fix)
    spans = parse_ranges(parts[2], each.at)
    if min(span.low for span in spans) < 0 or sum(span.high - span.low + 1 for span in spans) > limits.FAMILY:
        raise pack_error(each.at, Code.LIMIT, f"One `each` makes at most {limits.FAMILY} entries.", _USAGE)
    return parts[1], sorted({number for low, high in spans for number in range(int(low), int(high) + 1)})
