"""Every file is written whole or not at all, and a user's file stays the same file."""

import errno
import os
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.sessions import STORE

from dungeonrules import files
from dungeonrules.session.saving import scores

resource = pytest.importorskip("resource")

TABLE = "| d100 | Find |\n|---|---|\n" + "".join(f"| {row} | {'A dented cup. ' * 3}{row} |\n" for row in range(1, 101))
GAME = """
    game: {player: hero, score: prize}
    settings: {prize: 1}
    kinds:
      heroes: {stats: {gold: 0}}
    heroes: [hero]
    actions:
      main:
        leave: {do: {win: Done.}}
    bots:
      quick: {plays: [leave]}
"""


@contextmanager
def files_of_at_most(size):
    """The system itself cuts each write short, as on a full disk."""
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def said(result):
    return " ".join(result.output.split())


@pytest.mark.parametrize("old", [b"short", b"long" * 100], ids=["short", "long"])
@pytest.mark.parametrize("write_to", [files.replace, files.overwrite, files.append])
def test_a_write_that_is_cut_short_changes_nothing_and_names_the_file(tmp_path, write_to, old):
    (path := tmp_path / "file").write_bytes(old)
    with pytest.raises(OSError, match="too large") as caught, files_of_at_most(100):
        write_to(path, b"new" * 100)
    assert tree(tmp_path) == {path: old}
    assert caught.value.filename == str(path)


@pytest.mark.parametrize(("name", "flags"), [("old.yaml", ["--force"]), ("new.yaml", []), ("a/b/new.yaml", [])])
def test_import_to_a_full_disk_leaves_nothing_and_gives_the_cause(run, write, tmp_path, monkeypatch, name, flags):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    source, _ = write(TABLE, "finds.md"), write("# mine\n", "old.yaml")
    before = tree(tmp_path)
    monkeypatch.setattr(os, "fsync", fsync)
    result = run("import", source, "-o", tmp_path / name, *flags)
    assert result.exit_code == 1
    assert "No space left on device. [not-written] Free some space" in said(result)
    assert tree(tmp_path) == before


@pytest.mark.parametrize("name", ["empty", "games/mine"])
def test_a_failed_new_can_be_tried_again(run, tmp_path, name):
    (tmp_path / "empty").mkdir()
    with files_of_at_most(1_000):
        result = run("new", tmp_path / name, "--from", "cave")
    assert "File too large" in said(result)
    assert tree(tmp_path) == {tmp_path / "empty": False}
    assert run("new", tmp_path / name, "--from", "cave").exit_code == 0
    assert not list((tmp_path / name).glob(".*"))


@pytest.mark.parametrize("command", ["tune", "import"])
def test_a_file_that_is_overwritten_stays_the_same_file(run, write, tmp_path, command):
    (real := write(GAME)).chmod(0o640)
    if os.geteuid() == 0:
        os.chown(real, 1234, 1234)
    (hard := tmp_path / "hard.yaml").hardlink_to(real)
    (soft := tmp_path / "soft.yaml").symlink_to(real)
    before, old = real.stat(), real.read_bytes()
    if command == "tune":
        run("tune", soft, "prize=1..9", "--score", 5, "--games", 20, "--jobs", 1, "--write")
    else:
        run("import", write(TABLE, "finds.md"), "-o", soft, "--force")
    assert hard.read_bytes() == soft.read_bytes() != old
    assert real.stat()[:6] == before[:6]  # mode, inode, device, links, owner and group
    assert soft.is_symlink()
    assert not list(tmp_path.glob(".*"))


def test_the_old_content_is_kept_and_named_if_it_cannot_be_put_back(tmp_path, monkeypatch):
    syncs = iter([None])

    def fsync(descriptor):
        if next(syncs, "failing"):
            raise OSError(errno.EIO, "Input/output error")

    (path := tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="damaged") as caught:
        files.overwrite(path, b"new")
    assert Path(caught.value.strerror.rpartition(" is in ")[2]).read_bytes() == b"old"


def test_a_game_that_cannot_be_saved_at_all_leaves_no_journal(run, write, tmp_path):
    pack = write(GAME)
    with files_of_at_most(1_000):
        assert run("play", pack, "--json", "--save", tmp_path / "game.json").exit_code == 1
    assert not list(tmp_path.glob("game.*"))


def test_a_save_keeps_its_mode(tmp_path):
    (path := tmp_path / "save").touch(0o600)
    files.replace(path, b"new")
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_score_that_does_not_fit_leaves_no_damaged_line(run, write):
    for _ in range(60):
        run("play", write(GAME), "--json", input="leave\n")
    with files_of_at_most(Path(STORE.scores_name()).stat().st_size + 20):
        result = run("play", write(GAME), "--json", input="leave\n")
    assert "scores.jsonl: File too large" in result.stdout
    found, unread = scores.read(STORE)
    assert (len(found), unread) == (60, [])


@pytest.mark.parametrize(("refusals", "content"), [(2, b"new"), (3, b"old")])
def test_a_file_that_another_program_has_open_is_tried_again_briefly(tmp_path, monkeypatch, refusals, content):
    left, rename = iter(range(1, refusals + 1)), os.replace

    def replace(source, target):
        if next(left, None):
            raise PermissionError(errno.EACCES, "Access is denied")
        rename(source, target)

    (path := tmp_path / "save").write_bytes(b"old")
    monkeypatch.setattr(files, "_RETRY_WAITS", (0, 0))
    monkeypatch.setattr(os, "replace", replace)
    try:
        files.replace(path, b"new")
    except PermissionError:
        assert content == b"old"
    assert tree(tmp_path) == {path: content}


@pytest.mark.parametrize(
    "line",
    [
        "new loop",
        "new loop/inside",
        "new mine --from loop",
        "new mine --from looping",
        "import loop",
        "import finds.md -o loop",
        "import finds.md -o loop --force",
        "import finds.md -o loop/inside.yaml",
        "play pack.yaml --json --save loop",
        "play pack.yaml --json --save loop/game.json",
        "play pack.yaml --json --variant loop",
        "lint loop",
        "lint looping",
        "show loop",
        "resume loop",
        "journal loop",
    ],
)
def test_a_link_that_loops_is_refused_and_left_alone(run, write, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    write(GAME), write(GAME, "looping/pack.yaml"), write(TABLE, "finds.md")
    Path("loop").symlink_to("loop")
    Path("looping/loop.yaml").symlink_to("loop.yaml")
    result = run(*line.split())
    assert result.exit_code in (1, 2)
    assert "loop" in result.output
    assert "already" not in result.output
    assert os.readlink("loop") == "loop"


def test_a_game_saved_elsewhere_does_not_mind_a_data_folder_that_loops(run, write, tmp_path):
    (tmp_path / "data").symlink_to("data")
    assert "Saved." in run("play", write(GAME), "--save", tmp_path / "game.json", input="q\n").stdout
