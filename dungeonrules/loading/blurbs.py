"""What a bundled game says of itself, read without the wait of loading it."""

from pathlib import Path
from typing import NamedTuple

from dungeonrules.language.nodes import Node
from dungeonrules.loading import files, reader
from dungeonrules.problems import NOWHERE


class Blurb(NamedTuple):
    title: str
    about: str
    players: str
    variants: dict[str, str]


def blurb(name: str) -> Blurb:
    """A file with mistakes has nothing to say here; playing the game reports them."""
    pack = files.find(name)
    game = _top(pack.path / "game.yaml")["game"]
    variants = {variant: _top(path)["variant"].text for variant, path in pack.variants.items()}
    return Blurb(game["title"].text or name, game["about"].text, game["players"].text, variants)


def _top(path: Path) -> Node:
    documents = reader.read(files.read_bytes(path), str(path)).documents if path.is_file() else []
    return documents[0] if documents else Node("mapping", NOWHERE)
