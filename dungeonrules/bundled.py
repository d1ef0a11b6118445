"""Find the games, starters and schemas that come with dungeonrules."""

from pathlib import Path


def folder(name: str) -> Path:
    """Return `tables`, `starters` or `schemas`: in the package if installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def games() -> list[str]:
    return sorted(path.name for path in folder("tables").iterdir() if path.is_dir())


def starters() -> dict[str, Path]:
    """Return the folders of the small games that `new` copies, by name."""
    return {path.name: path for path in sorted(folder("starters").iterdir()) if path.is_dir()}
