import click

from dungeonrules.analysis.balance import MOST_SEEDS, balance
from dungeonrules.analysis.balance.as_json import balance_json
from dungeonrules.analysis.simulation.playing import Version
from dungeonrules.analysis.simulation.processes import cores
from dungeonrules.cli.options import json_option, load, pack_options, print_json
from dungeonrules.cli.simulate import SEED, as_typed
from dungeonrules.console.reports.balance import print_balance, progress_bar


@click.command("balance")
@click.argument("pack")
@pack_options
@click.option("--bot", metavar="NAME", help="Who plays, if not auto, the bot that teaches itself.")
@click.option(
    "--games",
    type=click.IntRange(1, MOST_SEEDS),
    metavar="N",
    help="The most for any one question. By default, what a minute or a few allow.",
)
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
    version = Version.of(load(pack, variants, settings), bot, players)
    with progress_bar() as progress:
        result = balance(version, games, seed, jobs or cores(), progress)
    if as_json:
        print_json(balance_json(result))
    else:
        print_balance(result, as_typed(pack, variants, settings), everything)
    if result.stopped == "killed":
        raise click.ClickException("A worker was killed, perhaps for want of memory. Try again with fewer --jobs.")
