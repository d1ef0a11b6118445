"""Pages are joined where the player says, and parted again."""

import os
import shutil
import textwrap
from types import SimpleNamespace

import pytest
from notebook_explorer import Explorer
from playing import FIXTURES, typed
from test_notebook import variant

import dungeonrules
from dungeonrules.console.notebook import Notebook, commands
from dungeonrules.console.notebook.desk import Desk
from dungeonrules.console.notebook.fitting import PROBABLE
from dungeonrules.console.notebook.sheets import minus
from dungeonrules.console.playing.session import Session
from dungeonrules.engine.events import Event

MAZE = """\
floor 1
    +---+---+---+---+---+
  E   .   .   A   .  Oa1|
    +   +---+   +   +   +
    | S   . | .   .  Oa2|
    +---+---+---+---+---+
floor 2
    +---+---+---+---+---+
    | .   .   .   .   .$|
    +   +   +   +   +   +
    | S   H   .   .   . |
    +---+---+---+---+---+
"""
# Along the top row and into the first well; then from the second, back to the arsenal.
ROUND_THE_WELLS = "east east east north east east  west west north"


class Player:
    def __init__(self, rules, players=1):
        self.game, self.notebook, self.events = dungeonrules.Game(rules, 1, players=players), Notebook(), []
        self.hear(*self.game.events)

    def hear(self, *events):
        self.events += events
        for event in events:
            self.notebook.hear(event)

    def walk(self, answers):
        for answer in answers.split():
            self.hear(*self.game.answer(answer))
        return self

    def type(self, line, seat=1):
        word, _, rest = line.partition(" ")
        reply = commands.obey(self.notebook, seat, word, rest, self.hear)
        return "\n".join(each if isinstance(each, str) else "\n".join([each.title, *each.lines()]) for each in reply)

    def press(self, keys, size=(80, 24)):
        """Gives each screen of the desk."""
        screens, keys = [], iter(keys.split())

        def ask(draw):
            lines = draw(*size)
            assert len(lines) == size[1]
            assert all(line.cell_len <= size[0] for line in lines)
            screens.append("\n".join(line.plain.rstrip() for line in lines))
            return next(keys, "escape")

        Desk(self.notebook, 1, self.hear).show(SimpleNamespace(ask=ask))
        return screens

    @property
    def page(self):
        return self.notebook.page(1, 0)


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("maze") / "maze.yaml"
    path.write_text("maps:\n  labyrinth:\n    drawing: |\n" + textwrap.indent(MAZE, " " * 6), encoding="utf-8")
    return dungeonrules.load("labyrinth", [str(path)])


@pytest.fixture
def player(rules):
    return Player(rules).walk(ROUND_THE_WELLS)


JOINED = [
    "┌━━━╴ ?   ? ╶───╴ ?   ?",
    "┃ E   .   .  @A   .   O1?",
    "└━━━╴ ?   ?       ?   ?",
    "            ? .   .   O ?",
    "              ?   ?   ?",
]


def test_a_join_draws_both_pages_as_one_and_parting_puts_them_back(player):
    apart = player.type("notebook")
    assert "Joined to page 1" in player.type("join 1 3 east")
    assert (player.page.title, player.page.lines(), player.notebook.pages(1)) == ("Page 1, joined with 2", JOINED, 1)
    assert player.type("part") == "Parted page 2 from page 1."
    assert player.type("notebook") == apart


def test_the_best_fit_lines_up_the_landmark(player):
    assert "only 1 tile (arsenal) agrees: too little to tell" in player.type("join 1")
    assert player.page.lines() == JOINED


def test_a_fit_is_offered_only_once_it_is_probable(player):
    assert player.type("join").startswith("No page is enough like yours")
    assert "Too little in common" in player.press("")[0]
    assert player.walk("north west west").page.title == "Page 2, which may be page 1"
    assert "3 tiles (arsenal) and 3 sides agree: a probable match" in player.type("join")


def test_no_fit_lies_beyond_an_entrance(player):
    reading = player.walk("west").notebook.reading(1)
    own, first = reading.sheets
    fitter = reading.fitter(own)
    assert fitter.fits()
    assert all(cell[0] + fit.offset[0] > first.start[0] for fit in fitter.fits() for cell in own.tiles)
    assert "outside the other's outer wall" in player.type("join 1 5 south 3 west")


def test_a_title_calls_a_joined_page_by_its_new_name(player):
    player.type("join 1")
    player.walk("south east east")
    assert player.page.title == "Page 3, after the well on page 1"


def at_the_mouth(tmp_path, rivers):
    drawing = "floor 1\n    +---+---+---+---+\n  E   .   ~>  ~>  M |\n    +   +   +   +   +\n    | .$  .   .   . |\n"
    path = tmp_path / "river.yaml"
    path.write_text(variant(drawing + "    +---+---+---+---+\n"), encoding="utf-8")
    return Player(dungeonrules.load("labyrinth", [str(path)], {"rivers": rivers})).walk("east east east north east")


def test_at_the_only_mouth_a_move_that_gets_nowhere_is_marked_and_loses_nothing(tmp_path):
    player = at_the_mouth(tmp_path, 1)
    assert player.page.title == "Page 2, after the river on page 1"
    assert "North: wall. South: not tried. East: tried in vain. West: not tried." in player.page.words


def test_where_there_may_be_another_mouth_the_new_page_is_offered_back(tmp_path):
    player = at_the_mouth(tmp_path, 2)
    assert "you may never have moved" in player.type("join")
    player.type("join 3")
    assert "North: wall." in player.page.words and "East: tried in vain." in player.page.words


def test_a_wrong_join_is_allowed_and_shows_only_what_the_pages_themselves_disagree_on(player):
    assert "they disagree in 1 place" in player.type("join 1 2 east")
    assert "@!" in player.page.lines()[1]
    player.type("part 2")
    assert "disagree" not in player.type("join 1 7 south, 1 west")
    assert "!" not in "".join(player.page.lines())


def test_a_known_wall_asks_even_if_it_was_found_on_a_joined_page(player):
    assert player.notebook.doubt(1, "north") == ""
    player.type("join 1")
    assert "a wall to the north" in player.notebook.doubt(1, "north")
    assert [player.notebook.doubt(1, way) for way in ("south", "east", "west", "up")] == [""] * 4
    assert player.notebook.doubt(2, "north") == ""


def test_the_same_move_from_the_same_spot_is_pointed_out(player):
    player.type("join 1")
    assert player.walk("east east").page.title == "Page 3, which looks like page 1"
    assert "join 1 1 south 5 east: 1 tile (well) agrees, and the same move led to both" in player.type("join")


def test_to_join_two_pages_is_to_join_the_floors_under_them(rules):
    player = Player(rules).walk(f"east south down east west up north west {ROUND_THE_WELLS}")
    player.type("join 1")
    player.walk("west west south down")
    assert player.page.title == "Page 2, joined with 4"
    assert "East: medkit" in player.page.words
    assert "different floors" in player.type("join 1")
    player.type("part")
    assert "East: not tried" in player.page.words


def test_each_player_has_their_own_joins(rules):
    player = Player(rules, players=2).walk("east east east skip")
    player.type("join 2.1 2 east")
    assert (player.notebook.pages(1), player.notebook.pages(2)) == (1, 2)
    assert "E  &.  @." in player.page.lines()[1]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("join 9", "There is no such page. There are: 2, 1."),
        ("join 2", "You are on page 2 already."),
        ("join 1 3 eastish", "I cannot tell where that is."),
        ("join 1 east", "I cannot tell where that is."),
        ("join 1 12345 east", "I cannot tell where that is."),
        ("part", "You have not joined any page to another."),
        ("notebook ²", "There is no such page."),
    ],
)
def test_what_cannot_be_done_is_explained_and_changes_nothing(player, line, reply):
    heard = len(player.events)
    assert player.type(line).startswith(reply)
    assert len(player.events) == heard


def test_plain_mode_sets_two_pages_side_by_side(player):
    assert player.type("notebook 1").splitlines()[2].replace(" ", "") == "?@A?┃E..A.O2?"


def test_joins_that_make_no_sense_are_left_out(player):
    before = player.type("notebook")
    for data in [(), (1, 2, 1), (1, 2, 1, 9, 0, 0), (1, 0, 1, 1, 0, 0), (1, 2, 7, 1, 0, 0), (1, 2, 1, 1, "x", 0)]:
        player.hear(Event("join", "", data=data), Event("part", "", data=data))
    assert player.type("notebook") == before
    player.hear(Event("join", "", data=(1, 2, 1, 1, 10**9, 0)))
    assert len(player.page.rows[0]) < 400


@pytest.mark.parametrize("size", [(40, 14), (60, 20), (80, 24), (140, 45)])
def test_the_desk_compares_slides_joins_and_parts(player, size):
    beside, laid, slid, *_ = player.press("enter left right enter", size)
    assert "Page 2" in beside.splitlines()[0] and "Page 1" in beside.splitlines()[0]
    assert "Page 2, laid on page 1" in laid and "disagree" not in laid
    assert "they disagree in 1 place" in slid
    assert player.page.lines() == JOINED
    assert "Part page 2 from page 1?" in player.press("p enter", size)[1]
    assert player.notebook.pages(1) == 2


def test_the_desk_turns_to_a_page_by_its_number_and_can_join_two_old_ones(player):
    player.walk("east east west north east")
    *_, turned, swapped = player.press("2 s")[:3]
    assert turned.startswith("Page 4") and "Page 2" in turned.splitlines()[0]
    assert swapped.startswith("Page 2")
    player.press("2 s 1 enter enter")
    assert "Page 1, joined with 2" in player.type("notebook")


def test_plain_mode_joins_and_asks_and_a_resumed_game_has_the_same_joins(rules, run, tmp_path):
    save = tmp_path / "game.json"
    options = ("--variant", *rules.origin.variants, "--save", save, "--plain")
    played = run("play", "labyrinth", *options, input=typed(*ROUND_THE_WELLS.split(), "join 1", "n", "n", "q")).stdout
    assert "Your notebook has a wall to the north" in played
    assert played.count("A wall.") == 1
    resumed = run("resume", save, "--plain", input=typed("notebook", "part", "q")).stdout
    assert "\n".join(JOINED) in resumed
    assert "Parted page 2 from page 1." in resumed
    assert Session.resume(save).notebook.pages(1) == 2


def test_a_save_from_the_release_has_the_page_that_the_release_drew(tmp_path):
    session = Session.resume(shutil.copytree(FIXTURES, tmp_path / "old") / "labyrinth.json")
    drawn = ["  ?   ?", "? E   . ?", "  ?", "    ? . ?", "    ╷", "    │ . ?", "    ╵", "    ?@. ?", "      ?"]
    assert session.notebook.page(1, 0).lines() == drawn


def test_a_player_with_no_memory_gets_well_into_the_full_maze_and_is_seldom_misled():
    """The truth is read from the game, only to mark the notebook's suggestions. Wrong ones are not taken."""
    rules, right, wrong, reached = dungeonrules.load("labyrinth"), 0, set(), []
    guesses = set()
    for seed in range(30 if os.environ.get("DUNGEONRULES_THOROUGH") else 2):
        game, notebook = dungeonrules.Game(rules, seed), Notebook()
        explorer, events, truth, seen = Explorer(notebook, seed), game.events, {}, set()
        while not game.result and game.view().turn < 300:
            for event in events:
                notebook.hear(event)
            cell, page = game._run.world.player.holder.cells[0], notebook.reading(1).open_pages[0]
            truth[page] = minus(cell, page.pencil)
            seen.add(cell)
            join = explorer.suggested_join()
            if not join and (guess := explorer.suggested_join(PROBABLE)):
                guesses.add((guess, guess.offset == minus(truth[guess.page], truth[guess.onto])))
            if join and join.offset == minus(truth[join.page], truth[join.onto]):
                explorer.take(join)
                right += 1
            elif join:
                wrong.add(join)
            events = game.answer(explorer.move([option.id for option in game.question.options]))
        reached.append(len(seen))
    print(f"{right} right, {len(wrong)} wrong; {sum(reached) / len(reached):.0f} tiles reached")
    print(f"{sum(is_right for _, is_right in guesses)} of {len(guesses)} probable matches right")
    assert right >= 10 * max(len(wrong), 1)
    assert sum(reached) / len(reached) >= 60  # a fifth of the maze
