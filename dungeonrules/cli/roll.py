import re
import secrets

import click

from dungeonrules.cli.options import json_option, optional_pack, pack_options, print_json, seed_option
from dungeonrules.text import format_number
from dungeonrules.tools.odds.rolling import parse_roll, parse_stats, roll

stat_option = click.option("--stat", "stats", multiple=True, metavar="NAME=VALUE", help="Set a stat of the player.")


class RollCommand(click.Command):
    """Takes `-1d4+6` as something to roll, and not as an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Click leaves alone a word that starts with a space, and the space means nothing to a roll or a number.
        signed = [f" {word}" if re.match(r"-(?![a-zA-Z]$)[^-]", word) else word for word in args]
        return super().parse_args(ctx, signed)


def _faces(ctx: click.Context, parameter: click.Parameter, text: str | None) -> list[int]:
    try:
        return [100 if face == "00" else int(face) for face in (text or "").replace(",", " ").split()]
    except ValueError:
        raise click.BadParameter("give whole numbers with commas between them, such as 2,5.") from None


@click.command("roll", cls=RollCommand)
@click.argument("what", nargs=-1, required=True)
@click.option("--pack", metavar="PACK", help="Where the tables and formulas are.")
@pack_options
@stat_option
@seed_option
@click.option("--times", type=click.IntRange(1, 1_000_000), default=1, help="Roll this many times.")
@click.option("--faces", metavar="2,5", callback=_faces, help="Make the dice show these faces, in order.")
@json_option
def command(
    what: tuple[str, ...],
    pack: str | None,
    variants: tuple[str, ...],
    settings: tuple[str, ...],
    stats: tuple[str, ...],
    seed: int | None,
    times: int,
    faces: list[int],
    as_json: bool,
) -> None:
    """Roll dice, such as 4d6kh3 or "1d20 + 2", or a table of a pack."""
    loaded = optional_pack(pack, variants, settings)
    rolled = parse_roll(" ".join(what).strip(), loaded)
    seed = secrets.randbits(32) if seed is None else seed
    for value, events in roll(rolled, loaded, seed, times, faces, parse_stats(stats, loaded)):
        if as_json:
            print_json({"value": value})
            continue
        words = (
            ("no", "yes")[value]
            if isinstance(value, bool)
            else value
            if isinstance(value, str)
            else format_number(value)
        )
        working = "; ".join(event.text for event in events if event.kind == "roll" and not event.minor)
        click.echo(f"{words}  ({working})" if working else words)
