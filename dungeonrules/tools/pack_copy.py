"""Copy a pack to a new folder, with a schema of its own for editors, for `dungeonrules new`."""

import os
import re
from pathlib import Path

from dungeonrules import bundled
from dungeonrules.files import fill_folder, fix_for
from dungeonrules.interpreter.loading import files
from dungeonrules.interpreter.loading.reader import decode
from dungeonrules.problems import Code, Position, pack_error
from dungeonrules.quoting import for_shell

_SCHEMA = Path("pack.schema.json")
_SCHEMA_LINE = re.compile(r"^# *yaml-language-server:.*\n?", re.MULTILINE)
_CREDIT_FILES = re.compile(r"(?i)(readme|licen[cs]e|copying|credits)(\.\w+)?")  # the author's credit and terms


def copy_pack(source: str | Path, folder: Path) -> list[Path]:
    """Copy a pack, and return the files written. All is read before anything is written, and no file is replaced."""
    pack = files.find(source)
    at = Position(str(folder))
    if pack.path.is_dir() and Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(pack.path)):
        raise pack_error(at, Code.EXISTS, "This is inside the pack to be copied.", "Name a folder outside it.")
    contents = {_SCHEMA: (bundled.folder("schemas") / _SCHEMA).read_bytes()}
    for file in (*pack.files, *pack.variants.values()):
        name = file.relative_to(pack.path) if pack.path.is_dir() else Path(f"{file.stem.lstrip('.~')}.yaml")
        contents[name] = _text_for_copy(file, len(name.parts) - 1, pack.name, as_typed(folder)).encode()
    for file in pack.path.iterdir() if pack.path.is_dir() else ():
        if _CREDIT_FILES.fullmatch(file.name) and file.is_file() and not file.is_symlink():
            contents.setdefault(Path(file.name), files.read_bytes(file))
    try:
        if folder.exists() and (folder.is_file() or any(not each.name.startswith(".") for each in folder.iterdir())):
            message = "This is already there, and I never overwrite."
            raise pack_error(at, Code.EXISTS, message, "Name a new folder, or an empty one.")
        fill_folder(folder, contents)
    except OSError as error:
        raise pack_error(at, Code.NOT_WRITTEN, f"I cannot write here: {error.strerror}.", fix_for(error)) from None
    return sorted(contents, key=lambda name: (name == _SCHEMA, len(name.parts), name))


def as_typed(folder: Path) -> str:
    """Return the folder as a command must name it: `cave` alone would mean the bundled game."""
    text = folder.as_posix()
    return for_shell(f"./{text}" if text in bundled.games() or text.startswith("-") else text)


def _text_for_copy(file: Path, depth: int, old_name: str, new_name: str) -> str:
    """Return a file's text, pointing to the new schema, with the commands in its comments naming the new folder."""
    text = re.sub(r"\r\n?", "\n", decode(files.read_bytes(file), str(file)))
    command = re.compile(rf"^( *#.*?dungeonrules (?:\w+|.*?--pack) ){re.escape(old_name)}(?![\w./-])", re.MULTILINE)
    text = command.sub(lambda match: match[1] + new_name, text) if new_name.isprintable() else text
    return f"# yaml-language-server: $schema={'../' * depth or './'}{_SCHEMA}\n{_SCHEMA_LINE.sub('', text)}"
