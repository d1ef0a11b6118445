"""Where the games and schemas that we ship are."""

from pathlib import Path


def folder(name: str) -> Path:
    """`tables` or `schemas`: inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def games() -> list[str]:
    return sorted(path.name for path in folder("tables").iterdir() if path.is_dir())
