import click

from dungeonrules.cli.options import load_with_warnings, pack_options
from dungeonrules.console.reports.rulebook import as_markdown, print_rulebook
from dungeonrules.tools.rulebook.book import rulebook


@click.command("show")
@click.argument("pack")
@click.argument("name", required=False)
@pack_options
@click.option("--markdown", is_flag=True, help="Write Markdown, to print and play on paper.")
def command(pack: str, name: str | None, variants: tuple[str, ...], settings: tuple[str, ...], markdown: bool) -> None:
    """Print a pack as a rulebook would, with the chance of each row.

    NAME picks one table, kind, entry, rule or map; or all the `tables`, `settings`, `actions`, `formulas`, `rules` or
    `maps`.
    """
    sections = rulebook(load_with_warnings(pack, variants, settings), name)
    if markdown:
        click.echo(as_markdown(sections).encode(), nl=False)  # UTF-8, whatever the terminal's encoding
    else:
        print_rulebook(sections)
