import shlex
import sys
import textwrap
from itertools import groupby
from pathlib import Path

import click

from dungeonrules import limits
from dungeonrules.console.diagnostics import print_problems
from dungeonrules.importing import Imported, import_tables
from dungeonrules.loading.files import read_bytes
from dungeonrules.problems import Fault, Position, mistake, printable


@click.command("import")
@click.argument("file")
@click.option("-o", "--output", metavar="FILE", help="Write the YAML here, instead of to the screen.")
@click.option("--across", is_flag=True, help="Keep a row's columns together, instead of making a table of each.")
@click.option("--force", is_flag=True, help="Replace the output file, if there is one.")
def command(file: str, output: str | None, across: bool, force: bool) -> None:
    """Turn tables in Markdown, CSV or numbered lines into YAML. For FILE, `-` reads what you paste or pipe in."""
    if file == "-":
        imported = import_tables(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "<pasted>", across)
    else:
        imported = import_tables(read_bytes(Path(file)), file, across)
    if imported.yaml and output in (None, "-"):
        click.echo(imported.yaml.encode(), nl=False)  # UTF-8, whatever the terminal's encoding
    elif imported.yaml and output:
        _write(Path(output), imported.yaml, force)
    if imported.problems:
        print_problems(imported.problems)
        click.echo(err=True)
    failed = any(problem.severity == "error" for problem in imported.problems)
    for sentence in _summary(imported, failed):
        click.echo(textwrap.fill(printable(sentence), 79, break_on_hyphens=False), err=True)
    if imported.yaml and output not in (None, "-"):
        click.echo(
            printable(f"Try: dungeonrules roll {imported.tables[0].name} --pack {shlex.quote(output)}"), err=True
        )
    raise SystemExit(failed)


def _write(path: Path, yaml: str, force: bool) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w" if force else "x", encoding="utf-8") as file:
            file.write(yaml)
    except OSError as error:
        if path.is_file() and not force:
            fix = "Pick another name, or add --force to replace it."
            raise mistake(Position(str(path)), Fault.EXISTS, "This file is already there.", fix) from None
        raise mistake(
            Position(str(path)), Fault.NOT_WRITTEN, f"I cannot write here: {error.strerror}.", "Name a new file."
        ) from None


def _summary(imported: Imported, failed: bool) -> list[str]:
    tables = imported.tables
    if not tables:
        return ["Nothing was imported."]
    listed = ", ".join(f"{table.name} ({table.roll or 'a chart'})" for table in tables)
    sentences = [f"Imported {len(tables)} table{'s' * (len(tables) != 1)}: {listed}."]
    if any(table.one_of_several for table in tables):
        sentences.append("Each column is a table of its own. To roll once and read across, add --across.")
    if any(row.note for table in tables for row in table.rows):
        sentences.append("Bold, italics and links are plain text now, with a comment beside each.")
    if imported.comments:
        runs = [[line for _, line in run] for _, run in groupby(enumerate(imported.comments), lambda at: at[1] - at[0])]
        lines = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        sentences.append(f"Kept only as comments: line{'s' * bool(imported.comments[1:])} {lines}.")
    if failed:
        sentences.append("Each table with an error was left out. Mend it, and import the file again.")
    return sentences
