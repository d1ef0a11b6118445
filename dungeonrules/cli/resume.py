from pathlib import Path

import click

from dungeonrules.cli.options import json_option, pack_options
from dungeonrules.cli.play import check_front, plain_option, sit_down, stakes_option
from dungeonrules.session.saving import saves
from dungeonrules.session.session import Session


@click.command("resume")
@click.argument("file", required=False)
@click.option("--pack", metavar="PACK", help="Where the game's tables are now, if they have moved.")
@pack_options
@plain_option
@json_option
@stakes_option
def command(
    file: str | None,
    pack: str | None,
    variants: tuple[str, ...],
    settings: tuple[str, ...],
    plain: bool,
    as_json: bool,
    stakes: bool,
) -> None:
    """Continue a saved game: FILE, a save that `list` names, or else the newest that is unfinished."""
    check_front(plain, as_json, stakes)
    session = Session.resume(saves.find(file) if file else _newest(), pack, variants, settings)
    sit_down(session, (), plain, as_json, stakes)


def _newest() -> Path:
    for path, save in saves.newest_first():
        if save is None or not save["outcome"]:  # passing over a damaged one in silence would open the wrong game
            return path
    raise click.ClickException("There is no unfinished game to resume. `dungeonrules` starts a new one.")
