from pathlib import Path

import click

from dungeonrules.loading.copying import STARTER, as_typed, copy_pack
from dungeonrules.packs import load
from dungeonrules.problems import PackError, printable
from dungeonrules.quoting import for_shell


@click.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
@click.option("--from", "source", metavar="PACK", help="Copy this game, instead of the small starter.")
def command(folder: Path, source: str | None) -> None:
    """Start a pack of your own in a new folder, or copy a game to edit. It never overwrites."""
    written = copy_pack(STARTER if source is None else source, folder)
    lines = [f"Made {folder}, with:", *(f"  {name}" for name in written), "", "Edit the YAML in any text editor. Next:"]
    for words, why in _next_steps(folder, source):
        lines.append(f"  dungeonrules {words.ljust(len(as_typed(folder)) + 10)}  # {why}")
    click.echo(printable("\n".join(lines)))


def _next_steps(folder: Path, source: str | None) -> list[tuple[str, str]]:
    name = as_typed(folder)
    lint = f"lint {name}", "find mistakes, after each change"
    try:
        if not load(folder).menus:
            return [(f"show {name}", "read its tables"), lint]
    except PackError:
        return [(lint[0], "it has mistakes to mend")]
    compare = f"simulate {name} --against {for_shell(source or '')}"
    balance = (compare, "what changed") if source else (f"simulate {name}", "see how often a bot wins")
    return [(f"play {name}", "play it"), lint, balance]
