"""Of an option that takes one value and is given several, the last counts. That must not pass in silence."""

from collections import defaultdict
from collections.abc import Iterator

import click

from dungeonrules.problems import printable


def warn_of_repeats(command: click.Command, args: list[str]) -> None:
    for name, values in _values_given(command, args):
        if len(set(values)) > 1:
            warning = f"warning: {name} is given more than once, and only the last counts: {values[-1].strip()}"
            click.echo(printable(warning), err=True)


def _values_given(command: click.Command, args: list[str]) -> Iterator[tuple[str, list[str]]]:
    """For each thing that can have only one value: an option, or one NAME of a `NAME=VALUE` option."""
    options = {each.name: each for each in command.params if isinstance(each, click.Option) and not each.is_flag}
    collectors: list[click.Parameter] = [
        click.Option([*option.opts, str(name)], multiple=True) for name, option in options.items()
    ]
    twin = click.Command(command.name, params=collectors, add_help_option=False)
    given = twin.make_context(command.name, list(args), resilient_parsing=True, ignore_unknown_options=True).params
    for name, values in given.items():
        option = options[name]
        flag = option.opts[-1]
        if not option.multiple:
            yield flag, list(values or ())
        elif option.metavar == "NAME=VALUE":
            by_name = defaultdict(list)
            for value in values or ():
                by_name[value.partition("=")[0].strip().lower().replace(" ", "_")].append(value)
            yield from ((f"{flag} {key}", some) for key, some in by_name.items())
