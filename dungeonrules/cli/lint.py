import os
import time
from pathlib import Path

import click

from dungeonrules.cli.options import expand_wildcards, pack_options, print_json
from dungeonrules.console.diagnostics import print_problems
from dungeonrules.interpreter.loading import files
from dungeonrules.problems import PackError, Problem, printable
from dungeonrules.tools.lint import lint


@click.command("lint")
@click.argument("packs", metavar="PACK...", nargs=-1, required=True, callback=expand_wildcards)
@pack_options
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", help="How to report.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--watch", is_flag=True, help="Check again each time that a file is saved.")
def command(
    packs: tuple[str, ...], variants: tuple[str, ...], settings: tuple[str, ...], form: str, strict: bool, watch: bool
) -> None:
    """Find the mistakes in a pack and its variants, and say how to mend each."""
    failed = True
    try:
        while True:
            before = _stamps(packs, variants) if watch else None
            problems = [problem for pack in packs for problem in lint(pack, variants, settings)]
            _FORMATS[form](problems)
            failed = any(strict or problem.severity == "error" for problem in problems)
            if not watch:
                break
            click.echo("Watching for changes. Ctrl-C stops.", err=True)
            while _stamps(packs, variants) == before:
                time.sleep(0.25)
            if form == "text":
                click.clear()
    except KeyboardInterrupt:
        pass
    raise SystemExit(failed)


def _stamps(packs: tuple[str, ...], variants: tuple[str, ...]) -> object:
    try:
        found = [files.find(pack) for pack in packs]
        paths = [path for pack in found for path in (*pack.files, *pack.variants.values())]
        paths += [Path(variant) for variant in variants if os.path.isfile(variant)]
        return [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths]
    except (PackError, OSError):  # an editor may be in the middle of saving
        return None


def _as_text(problems: list[Problem]) -> None:
    if not problems:
        click.echo("No problems.")
        return
    print_problems(problems, stderr=False)
    errors = sum(problem.severity == "error" for problem in problems)
    counts = ((errors, "error"), (len(problems) - errors, "warning"))
    click.echo("\n" + ", ".join(f"{count} {word}{'s' * (count != 1)}" for count, word in counts if count) + ".")


def _as_json(problems: list[Problem]) -> None:
    print_json(
        [
            {"file": each.at.file, "line": each.at.line, "column": each.at.column}
            | {"severity": each.severity, "code": each.code, "message": each.advice}
            for each in problems
        ]
    )


def _as_github(problems: list[Problem]) -> None:
    escapes = {ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n"}
    for each in problems:
        file = printable(each.at.file).translate(escapes | {ord(":"): "%3A", ord(","): "%2C"})
        where = f"file={file},line={each.at.line},col={each.at.column},title={each.code}"
        click.echo(f"::{each.severity} {where}::{each.advice.translate(escapes)}")


_FORMATS = {"text": _as_text, "json": _as_json, "github": _as_github}
