from fractions import Fraction
from typing import Any

import click

from dungeonrules import limits
from dungeonrules.cli.options import json_option, optional_pack, pack_options, print_json
from dungeonrules.cli.roll import RollCommand, stat_option
from dungeonrules.interpreter.model.pack import Table
from dungeonrules.tools.odds.exact import ExactOdds, exact_odds
from dungeonrules.tools.odds.rolling import parse_roll, parse_stats
from dungeonrules.tools.odds.scenarios import ScenarioOdds, ScenarioRunner, is_step_or_rule, parse_scenario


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
@click.option("--fight", is_flag=True, help="Have a bot play out the fight that this entry or rule starts.")
@click.option("--given", multiple=True, metavar="STEP", help='Set the scene for a rule or a fight: "gain: helmet".')
@click.option("--bot", metavar="NAME", help="Who answers the questions of a rule or a fight.")
@json_option
def command(
    what: tuple[str, ...],
    pack: str | None,
    variants: tuple[str, ...],
    settings: tuple[str, ...],
    stats: tuple[str, ...],
    depth: int,
    everything: bool,
    fight: bool,
    given: tuple[str, ...],
    bot: str | None,
    as_json: bool,
) -> None:
    """Work out the chances of dice, such as 4d6kh3 or "1d20 + 2 > 1d20"; or of a pack's table, rule or fight."""
    loaded, typed = optional_pack(pack, variants, settings), " ".join(what).strip()
    if fight or is_step_or_rule(typed, loaded):
        from dungeonrules.tools.playtest.simulation.playing import bot_named  # plain dice do not wait for it

        bot = bot_named(loaded, bot)
        scene = parse_scenario(typed, loaded, fight)
        setting = [parse_scenario(step, loaded, origin="--given") for step in given]
        played = ScenarioRunner(loaded, parse_stats(stats, loaded), setting, bot).play_out(scene)
        _report_scene(typed, played, bot, fight, everything, as_json)
        return
    if given or bot:
        raise click.UsageError("--given and --bot are for a rule or a --fight. For dice and tables, use --stat.")
    asked = parse_roll(typed, loaded)
    found = exact_odds(asked, loaded, parse_stats(stats, loaded), depth)
    if as_json:
        print_json(_as_json(found))
        return
    from dungeonrules.console.reports.odds import print_odds

    title = f"{asked.name} ({asked.roll.tree.source})" if isinstance(asked, Table) and asked.roll else typed
    print_odds(title, found, everything)


def _report_scene(typed: str, played: ScenarioOdds, bot: str, fight: bool, everything: bool, as_json: bool) -> None:
    from dungeonrules.console.reports.odds import in_order, print_scene
    from dungeonrules.session.stakes_text import lines_of

    if not as_json:
        print_scene(f"A fight: {typed}" if fight else typed, played, bot, fight, everything)
        return
    data = played.stakes.as_json() | {"bot": bot}
    data["happenings"] = [{"text": each.text, "chance": round(chance, 10)} for chance, each in lines_of(played.stakes)]
    if set(played.results) != {None}:
        results = [{"value": _exactly(value), "chance": round(each, 10)} for value, each in in_order(played.results)]
        data["actions" if fight else "results"] = results
    print_json(data)


def _as_json(found: ExactOdds) -> dict[str, Any]:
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
