import secrets
from collections.abc import Sequence
from pathlib import Path

import click

from dungeonrules.cli.json_play import play_json
from dungeonrules.cli.options import json_option, load, pack_options, seed_option
from dungeonrules.interpreter.engine.game import player_count
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import Code, Position, pack_error
from dungeonrules.session.saving import saves
from dungeonrules.session.session import Session

plain_option = click.option("--plain", is_flag=True, help="A line at a time, with no drawing; suits a screen reader.")
stakes_option = click.option("--stakes", is_flag=True, help="With --json, give what each option risks.")


@click.command("play")
@click.argument("pack")
@pack_options
@seed_option
@click.option("--players", type=click.IntRange(min=1), metavar="N", help="How many take turns at this keyboard.")
@click.option("--own-dice", is_flag=True, help="Roll real dice, and type their faces.")
@click.option("--save", type=click.Path(path_type=Path), metavar="FILE", help="Save here, not in your data folder.")
@click.option("--no-save", is_flag=True, help="Keep no save, journal or score.")
@plain_option
@json_option
@stakes_option
@click.option("--bot", metavar="NAME", help="Print a bot's game, as `simulate` plays it with this seed.")
def command(
    pack: str,
    variants: tuple[str, ...],
    settings: tuple[str, ...],
    seed: int | None,
    players: int | None,
    own_dice: bool,
    save: Path | None,
    no_save: bool,
    plain: bool,
    as_json: bool,
    stakes: bool,
    bot: str | None,
) -> None:
    """Play a game. Every answer is saved, and `resume` continues it."""
    at_most_one(save=save, no_save=no_save)
    check_front(plain, as_json, stakes)
    for name, given in {"save": save, "json": as_json, "own_dice": own_dice}.items():
        at_most_one(bot=bot, **{name: given})
    loaded = load(pack, variants, settings, examples=bot is not None)  # `auto` practises by the whole pack's size
    if not loaded.menus:
        fix = "`dungeonrules roll` and `show` work on tables alone; `dungeonrules new` starts a game."
        raise pack_error(Position(pack), Code.NO_GAME, "This pack has no `actions`, so there is nothing to play.", fix)
    try:
        players = player_count(loaded, players)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--players") from None
    if bot is not None:
        _watch(loaded, bot, secrets.randbelow(1_000_000) if seed is None else seed, players)
        return
    session = Session.start(loaded, seed, players, own_dice, None if no_save else save or saves.new_path(loaded.name))
    sit_down(session, session.game.events, plain, as_json, stakes)


def at_most_one(**options: object) -> None:
    if len(given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value]) > 1:
        raise click.UsageError(f"Give {' or '.join(given)}, not both.")


def check_front(plain: bool, as_json: bool, stakes: bool) -> None:
    at_most_one(plain=plain, json=as_json)
    if stakes and not as_json:
        raise click.UsageError(
            "--stakes goes with --json. The screen shows them unasked; in plain mode, type `stakes`."
        )


def sit_down(session: Session, events: Sequence[Event], plain: bool, as_json: bool, stakes: bool) -> None:
    if as_json:
        play_json(session, events, stakes)
        return
    from dungeonrules.console.front_end import front_end

    with front_end(plain) as front:
        if front.play(session):
            from dungeonrules.session.opening import opening

            opening(front)


def _watch(pack: Pack, bot: str, seed: int, players: int) -> None:
    from dungeonrules.console.reports.practice import practised
    from dungeonrules.console.watch import watch
    from dungeonrules.tools.playtest.simulation.playing import Version
    from dungeonrules.tools.playtest.simulation.processes import cores

    watch(practised(Version.of(pack, bot, players), None, cores()), seed)
