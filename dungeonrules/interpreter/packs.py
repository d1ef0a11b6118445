"""Opening a pack to use it. Every command comes through here, and so refuses what `lint` does."""

from collections.abc import Mapping, Sequence

from dungeonrules.interpreter.model.pack import Pack
from dungeonrules.problems import PackError
from dungeonrules.tools.lint import Source, checked, has_errors


def load(pack: Source, variants: Sequence[str] = (), settings: Mapping[str, object] | Sequence[str] = ()) -> Pack:
    """A bundled game's name, a folder or a YAML file. Raises `PackError` with all its problems if one is an error."""
    if isinstance(settings, Mapping):
        settings = [f"{name}={value}" for name, value in settings.items()]
    loaded, problems = checked(pack, [variants] if isinstance(variants, str) else variants, settings, advises=False)
    if loaded is None or has_errors(problems):
        raise PackError(*problems)
    return loaded
