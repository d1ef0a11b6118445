import time
from itertools import islice

import click

from dungeonrules import bundled
from dungeonrules.console.playing.wording import describe_save
from dungeonrules.console.reports.listing import print_table
from dungeonrules.interpreter.loading.loader import glance
from dungeonrules.session.saving import saves


@click.command("list")
@click.option("--all", "everything", is_flag=True, help="Show every finished game too, not just the last five.")
def command(everything: bool) -> None:
    """Show the games, their variants, and your saves."""
    print_table(
        "Games (dungeonrules play NAME --variant VARIANT)", [row for name in bundled.games() for row in _game(name)]
    )
    found = list(saves.newest_first())
    finished = [(path, save) for path, save in found if save and save["outcome"]]
    hidden = {path for path, _ in islice(finished, len(finished) if everything else 5, None)}
    rows = [
        (
            path.stem,
            time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime)),
            describe_save(save) if save else "cannot be read: `resume` says why",
        )
        for path, save in found
        if path not in hidden
    ]
    click.echo()
    if not rows:
        click.echo("No saves yet.")
        return
    print_table("Saves (dungeonrules resume NAME)", rows)
    click.echo(f"They are in {saves.folder()}." + (f" --all shows {len(hidden)} more." if hidden else ""))


def _game(name: str) -> list[tuple[str, ...]]:
    game = glance(name)
    variants = [(f"  {variant}", about) for variant, about in game.variants.items()]
    return [(name, f"{game.title}. {game.about}"), *variants]
