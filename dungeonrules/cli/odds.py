from fractions import Fraction
from typing import Any

import click

from dungeonrules import limits
from dungeonrules.analysis.odds.answer import Answer, answer
from dungeonrules.analysis.rolling import understand_roll, understand_stats
from dungeonrules.cli.options import json_option, optional_pack, pack_options, print_json
from dungeonrules.cli.roll import RollCommand, stat_option
from dungeonrules.language.pack import Table


@click.command("odds", cls=RollCommand)
@click.argument("what", nargs=-1, required=True)
@click.option("--pack", metavar="PACK", help="Where the tables and formulas are.")
@pack_options
@stat_option
@click.option(
    "--depth",
    type=click.IntRange(0, limits.EXPLOSIONS),
    default=limits.EXPLOSIONS,
    metavar="N",
    help="Let a die explode only N times.",
)
@click.option("--all", "everything", is_flag=True, help="List every result in full, however many there are.")
@json_option
def command(
    what: tuple[str, ...],
    pack: str | None,
    variants: tuple[str, ...],
    settings: tuple[str, ...],
    stats: tuple[str, ...],
    depth: int,
    everything: bool,
    as_json: bool,
) -> None:
    """Work out the exact chances of dice, such as 4d6kh3 or "1d20 + 2 > 1d20", or of a table of a pack."""
    loaded, typed = optional_pack(pack, variants, settings), " ".join(what).strip()
    asked = understand_roll(typed, loaded)
    found = answer(asked, loaded, understand_stats(stats, loaded), depth)
    if as_json:
        print_json(_as_json(found))
        return
    from dungeonrules.console.reports.odds import print_odds

    title = f"{asked.name} ({asked.roll.tree.source})" if isinstance(asked, Table) and asked.roll else typed
    print_odds(title, found, everything)


def _as_json(found: Answer) -> dict[str, Any]:
    data: dict[str, Any] = {
        "outcomes": [{"value": _exactly(value), "chance": str(chance)} for value, chance in found.chances.items()]
    }
    if found.mean is not None:
        data["mean"] = str(found.mean)
    if found.stats:
        data["stats"] = found.stats
    if found.depth is not None:
        data["depth"] = found.depth
    if found.notes:
        data["notes"] = found.notes
    if found.by_modifier:
        data["by_modifier"] = [
            {"modifier": modifier, "rows": {row.label: str(chance) for row, chance in rows.items()}}
            for modifier, rows in found.by_modifier.rows.items()
        ]
    return data


def _exactly(value: Any) -> Any:
    return str(value) if isinstance(value, Fraction) and value.denominator > 1 else value
