import os
from pathlib import Path

import click

from dungeonrules.console.playing.wording import describe_save
from dungeonrules.problems import printable
from dungeonrules.session.markdown import markdown
from dungeonrules.session.saving import journal, saves


@click.command("journal")
@click.argument("file", required=False)
def command(file: str | None) -> None:
    """Write a game's story as Markdown: FILE, a save that `list` names, or else the newest."""
    path = saves.find(file) if file else next((path for path, _ in saves.newest_first()), None)
    if path is None:
        raise click.ClickException("There is no saved game yet. `dungeonrules` starts one.")
    save, source = saves.decode(saves.read(path), path), journal.beside(Path(os.path.realpath(path)))
    story = journal.Journal.read(source, save["id"], save["journal"])
    over, several = bool(save["outcome"]), save["players"] > 1
    # Until the end, the seed would give away the map, and one player's notes are not for the others.
    facts = [describe_save(save), *[f"Seed {save['seed']}"] * over, *(f"With {mark}" for mark in save["marks"])]
    text = markdown(save["title"], ". ".join(facts) + ".", story.events, several, notes=over or not several)
    click.echo(text.encode())  # Markdown is UTF-8, whatever the terminal is
    if story.size != save["journal"]:
        raise click.ClickException(printable(f"{source} is missing or damaged, so the story is incomplete."))
