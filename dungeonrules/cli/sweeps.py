"""`simulate --sweep`."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import click

from dungeonrules import limits
from dungeonrules.console.reports.sweep import Lines, sweep_table
from dungeonrules.interpreter.loading.settings import Knob, find_knob
from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import Position
from dungeonrules.tools.playtest.simulation import Simulation
from dungeonrules.tools.playtest.tuning.ranges import Range, has_decimals

_SWEEP_USAGE = (
    f"give a name and up to {limits.SWEEP_VALUES} values, such as health=10,20,30 or health=10..30 or health=10..30..5."
)


class Sweep(NamedTuple):
    name: str
    parts: list[str]  # each a value or a range

    @staticmethod
    def parse(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> "Sweep | None":
        """In `hp=10,max(1, 2)`, the comma inside brackets separates nothing."""
        if not texts:
            return None
        if len(texts) > 1:
            raise click.BadParameter("sweep one setting at a time, and fix the others with --set.")
        name, _, listed = texts[0].partition("=")
        parts: list[str] = []
        for part in listed.split(","):
            if parts and len(re.findall(r"[(\[]", parts[-1])) > len(re.findall(r"[)\]]", parts[-1])):
                parts[-1] += f",{part}"
            else:
                parts.append(part)
        if not all(part.strip() for part in parts) or any(map(_is_a_bad_range, parts)):
            raise click.BadParameter(_SWEEP_USAGE)
        return Sweep(name.strip(), [part.strip() for part in parts])

    def settings(self, pack: Pack) -> list[str]:
        """`NAME=VALUE` for each value."""
        decimals, values = has_decimals(pack, self._knob(pack)), list[str]()
        for part in self.parts:
            span = Range.parse(part)
            values += (
                islice(span.coarse_grid(decimals, limits.SWEEP_VALUES).values(), limits.SWEEP_VALUES + 1)
                if span
                else [part]
            )
        if len(values) > limits.SWEEP_VALUES:
            raise click.BadParameter(_SWEEP_USAGE, param_hint="'--sweep'")
        return [f"{self.name}={value}" for value in values]

    def table(self, simulation: Simulation, settings: Sequence[str], against: str | None) -> Lines:
        pack = simulation.tallies[against is not None].config.pack
        knob = self._knob(pack)
        labels = [against] if against is not None else []
        labels += [f"now {knob.node(pack.source).text}".strip(), *(each.partition("=")[2] for each in settings)]
        return sweep_table(simulation, knob.name, labels) if simulation.games else []

    def _knob(self, pack: Pack) -> Knob:
        return find_knob(pack.source, self.name, Position("--sweep", lines=[self.name]))


def _is_a_bad_range(part: str) -> bool:
    """Such as `1..`, `1...5` or `1d4..1d8`; but not text that trails off."""
    return bool(re.match(r"\s*(?:[-+]?[\d.d]+\s*\.\.|\.\.\s*\d)", part)) and not Range.parse(part)
