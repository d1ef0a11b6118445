import click

from dungeonrules.cli.options import json_option, load, pack_options, practice_option, print_json
from dungeonrules.cli.simulate import SEED, pack_arguments
from dungeonrules.console.reports.balance import print_balance, progress_bar
from dungeonrules.console.reports.practice import practised
from dungeonrules.tools.playtest.balance import MAX_SEEDS, balance
from dungeonrules.tools.playtest.balance.as_json import balance_json
from dungeonrules.tools.playtest.simulation.playing import AUTO, Version
from dungeonrules.tools.playtest.simulation.processes import cores


@click.command("balance")
@click.argument("pack")
@pack_options
@click.option("--bot", metavar="NAME", help="Who plays, if not auto, the bot that teaches itself.")
@click.option(
    "--games",
    type=click.IntRange(1, MAX_SEEDS),
    metavar="N",
    help="The most for any one question. By default, what a minute or a few allow.",
)
@practice_option
@click.option("--players", type=int, metavar="N", help="How many seats the bot fills.")
@click.option("--seed", type=SEED, metavar="N", default=0, help="Another seed plays other games.")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Processes; by default, one for each core.")
@click.option("--all", "everything", is_flag=True, help="Show every question and entry, not just a page.")
@json_option
def command(
    pack: str,
    variants: tuple[str, ...],
    settings: tuple[str, ...],
    bot: str | None,
    games: int | None,
    practice: int | None,
    players: int | None,
    seed: int,
    jobs: int | None,
    everything: bool,
    as_json: bool,
) -> None:
    """Find what matters in a game: how much skill does, which options are always or never right, which things
    decide games or do nothing, where games end, and what is never seen.

    \b
      dungeonrules balance my-game
      dungeonrules balance my-game --bot careful --all
    """
    jobs = jobs or cores()
    config = Version.of(load(pack, variants, settings), bot or AUTO, players)
    if practice is not None and not config.is_auto:
        raise click.UsageError(f"--practice is for the bot that teaches itself, and not for {config.bot}.")
    config = practised(config, practice, jobs)
    with progress_bar() as progress:
        result = balance(config, games, seed, jobs, progress)
    if as_json:
        print_json(balance_json(result))
    else:
        print_balance(result, pack_arguments(pack, variants, settings), everything)
    if result.stopped == "killed":
        raise click.ClickException("A worker was killed, perhaps for want of memory. Try again with fewer --jobs.")
