import click

from dungeonrules.problems import printable
from dungeonrules.session.markdown import journal_as_markdown
from dungeonrules.session.saving.saves import Slot, newest_first
from dungeonrules.session.saving.store import FileStore


@click.command("journal")
@click.argument("file", required=False)
def command(file: str | None) -> None:
    """Write a game's story as Markdown: FILE, a save that `list` names, or else the newest."""
    store = FileStore()
    name = store.find(file) if file else next((each.name for each in newest_first(store)), None)
    if name is None:
        raise click.ClickException("There is no saved game yet. `dungeonrules` starts one.")
    slot = Slot(store, name)
    save, journal = slot.read()
    click.echo(journal_as_markdown(save, journal.events).encode())  # Markdown is UTF-8, whatever the terminal is
    if journal.size != save["journal"]:
        raise click.ClickException(printable(f"{slot.journal_name} is missing or damaged, so the story is incomplete."))
