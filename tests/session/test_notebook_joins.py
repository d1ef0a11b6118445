"""Joining and parting the notebook's pages, and the joins that it suggests."""

import os
import shutil
import textwrap
from collections import Counter
from random import Random

import pytest
from replays import released
from support.screen_driver import pressing
from support.sessions import FIXTURES, resume, start, typed

import dungeonrules
from dungeonrules.console.fullscreen.notebook import NotebookPainter
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.session.modes import Context
from dungeonrules.session.notebook import Notebook, commands, join_event
from dungeonrules.session.notebook.commands import OverviewMode
from dungeonrules.session.notebook.pages import Join
from dungeonrules.session.notebook.sheets import minus
from dungeonrules.session.notebook.view import next_goal


def variant(drawing):
    return "maps:\n  labyrinth:\n    drawing: |\n" + textwrap.indent(drawing, " " * 6)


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
    def __init__(self, rules, players=1, seed=1):
        self.game, self.notebook, self.events = dungeonrules.Game(rules, seed, players=players), Notebook(), []
        self.hear(*self.game.events)

    def hear(self, *events):
        self.events += events
        for event in events:
            self.notebook.record(event)

    def walk(self, answers):
        for answer in answers.split():
            self.hear(*self.game.answer(answer))
        return self

    def type(self, line, seat=1):
        word, _, rest = line.partition(" ")
        reply = commands.run_word(self.notebook, seat, word, rest, self.hear)
        return "\n".join(each if isinstance(each, str) else "\n".join([each.title, *each.lines()]) for each in reply)

    def press(self, keys, size=(80, 24)):
        """Gives each screen of the notebook."""
        screens, keys, context, painter = [], iter(keys.split()), Context(is_typed=False), NotebookPainter()
        OverviewMode(context, self.notebook, 1, self.hear, lambda: None).open()
        while context.modes:
            lines = painter.draw(context.modes[-1].screen(), *size)
            assert len(lines) == size[1]
            assert all(line.cell_len <= size[0] for line in lines)
            screens.append("\n".join(line.plain.rstrip() for line in lines))
            context.modes[-1].press(next(keys, "escape"))
        return screens

    def key(self, key):
        return commands.run_key(self.notebook, 1, key, self.hear)

    @property
    def advice(self):
        return self.notebook.advice(1).words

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
    "┌━━━╴ ?   ? ╶───╴ ?",
    "┃ E   .   .  @A   .   O",
    "└━━━╴ ?   ?   ↓   ?   ?",
    "            ? .   .   O ?",
    "              ?   ?   ?",
]


def test_a_join_draws_both_pages_as_one_and_parting_puts_them_back(player):
    apart = player.type("notebook")
    assert "Joined to page 1" in player.type("join 1 3 east")
    assert (player.page.title, player.page.lines(), player.notebook.pages(1)) == ("Page 1", JOINED, 1)
    assert player.type("part") == "Took back the last join to page 1."
    assert player.type("notebook") == apart


def test_the_best_fit_lines_up_the_landmark(player):
    assert "1 tile (arsenal) agrees" in player.type("join 1")
    assert player.page.lines() == JOINED


def test_no_fit_lies_beyond_an_entrance(player):
    view = player.walk("west").notebook.view(1)
    own, first = view.sheets
    matcher = view.matcher(own)
    assert matcher.matches()
    assert all(cell[0] + fit.offset[0] > first.start[0] for fit in matcher.matches() for cell in own.tiles)
    assert "outside the outer wall" in player.type("join 1 5 south 3 west")


def at_the_mouth(tmp_path, rivers):
    drawing = "floor 1\n    +---+---+---+---+\n  E   .   ~>  ~>  M |\n    +   +   +   +   +\n    | .$  .   .   . |\n"
    path = tmp_path / "river.yaml"
    path.write_text(variant(drawing + "    +---+---+---+---+\n"), encoding="utf-8")
    return Player(dungeonrules.load("labyrinth", [str(path)], {"rivers": rivers})).walk("east east north")


def test_a_wrong_join_is_allowed_and_shows_only_what_the_pages_themselves_disagree_on(player):
    assert "they disagree in 1 place" in player.type("join 1 2 east")
    assert "@!" in player.page.lines()[1]
    player.type("part")
    assert "disagree" not in player.type("join 1 7 south, 1 west")
    assert "!" not in "".join(player.page.lines())


def test_a_known_wall_asks_even_if_it_was_found_on_a_joined_page(player):
    assert player.notebook.wall_warning(1, "north") == ""
    player.type("join 1")
    assert "a wall to the north" in player.notebook.wall_warning(1, "north")
    assert [player.notebook.wall_warning(1, way) for way in ("south", "east", "west", "up")] == [""] * 4
    assert player.notebook.wall_warning(2, "north") == ""


def test_each_player_has_their_own_joins(rules):
    player = Player(rules, players=2).walk("east east east skip")
    player.type("join 2.1 2 east")
    assert (player.notebook.pages(1), player.notebook.pages(2)) == (1, 2)
    assert "E  &.  @." in player.page.lines()[1]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("join 9", "There is no such page. There are: 1."),
        ("join", "No page is enough like yours yet."),
        ("join 1 3 eastish", "I cannot tell where that is."),
        ("join 1 east", "I cannot tell where that is."),
        ("join 1 12345 east", "I cannot tell where that is."),
        ("part", "There is no join to take back on a new page."),
        ("notebook ²", "There is no such page."),
    ],
)
def test_what_cannot_be_done_is_explained_and_changes_nothing(player, line, reply):
    heard = len(player.events)
    assert player.type(line).startswith(reply)
    assert len(player.events) == heard


def test_plain_mode_sets_two_pages_side_by_side(player):
    assert player.type("notebook 1").splitlines()[2].replace(" ", "") == "?@A?┃E..A.O"


def test_joins_that_make_no_sense_are_left_out(player):
    before = player.type("notebook")
    for data in [(), (1, 1, 1), (1, 1, 1, 9, 0, 0), (1, -1, 1, 0, 0, 0), (1, 1, 7, 0, 0, 0), (1, 1, 1, 0, "x", 0)]:
        player.hear(Event("join", "", data=data), Event("part", "", data=data))
    assert player.type("notebook") == before
    player.hear(Event("join", "", data=(1, 1, 1, 0, 10**9, 0)))
    assert len(player.page.rows[0]) < 400


def test_plain_mode_joins_and_asks_and_a_resumed_game_has_the_same_joins(rules, run, tmp_path):
    save = tmp_path / "game.json"
    options = ("--variant", *rules.origin.variants, "--save", save, "--plain")
    played = run("play", "labyrinth", *options, input=typed(*ROUND_THE_WELLS.split(), "join 1", "n", "n", "q")).stdout
    assert "Your notebook has a wall to the north" in played
    assert played.count("A wall.") == 1
    resumed = run("resume", save, "--plain", input=typed("notebook", "part", "q")).stdout
    assert "\n".join(JOINED) in resumed
    assert "Took back the last join to page 1." in resumed
    pages = resume(save).notebook.pages(1)
    assert pages == 2


def test_a_save_from_the_release_has_the_page_that_the_release_drew(tmp_path):
    session = resume(shutil.copytree(FIXTURES, tmp_path / "old") / "labyrinth.json")
    drawn = ["  ?   ?", "? E   . ?", "  ?", "    ? . ?", "    ╷", "    │ . ?", "    ╵", "    ?@. ?", "      ?"]
    assert session.notebook.page(1, 0).lines() == drawn


def test_a_fit_is_offered_once_it_is_probable_and_one_key_takes_it_and_one_parts_it(player):
    assert player.advice.startswith("Untried here")
    assert player.walk("north").advice.startswith("May be page 1: + joins · Untried here")
    apart = player.page
    assert player.key("+").startswith("Joined to page 1.")
    assert player.page.lines() == JOINED
    player.key("-")
    assert player.page == apart
    assert "joins" not in player.advice
    player.key("+")
    assert player.page.lines() == JOINED


def test_a_well_that_has_been_used_before_turns_to_the_page_that_it_led_to(player):
    player.type("join 1")
    player.walk("east east")
    assert (player.page.title, player.notebook.pages(1)) == ("Page 1", 1)
    assert "@O" in player.page.lines()[3]
    player.type("part")  # and so it may have been another well
    assert player.page.title.startswith("A new page")


def test_the_only_mouth_is_always_on_the_same_page_and_a_try_there_is_marked(tmp_path):
    player = at_the_mouth(tmp_path, 1).walk("east")
    assert "North: wall. South: not tried. East: tried in vain. West: not tried." in player.page.words
    player.walk("south west north skip")  # into the river at a tile that is new
    assert "You: river mouth. North: wall. South: ground. East: tried in vain." in player.page.words


def test_where_there_may_be_other_mouths_the_notebook_only_suggests(tmp_path):
    player = at_the_mouth(tmp_path, 6).walk("east")
    assert player.advice == "Probably the tile that you just left: + joins"
    player.key("+")
    assert "North: wall. South: not tried. East: tried in vain." in player.page.words
    assert "joins" not in player.walk("east").advice
    player.walk("south west north")
    assert "North: not tried" in player.page.words
    assert "(river mouth): + joins" in player.advice


def test_the_released_pack_promises_nothing_so_the_same_move_is_only_suggested(tmp_path):
    path = tmp_path / "maze.yaml"
    path.write_text(variant(MAZE), encoding="utf-8")
    player = Player(dungeonrules.load(str(FIXTURES.parent / "packs" / "labyrinth"), [str(path)]))
    player.walk(ROUND_THE_WELLS).type("join 1 3 east")
    assert player.walk("east east").advice == "Looks like page 1 (well): + joins"


def test_to_join_two_pages_is_to_join_the_floors_under_them(rules):
    player = Player(rules).walk(f"east south down east west up north west {ROUND_THE_WELLS}")
    player.type("join 1")
    player.walk("west west south down")
    assert player.page.title == "Page 2, below page 1"
    assert "East: medkit" in player.page.words
    assert "different floors" in player.type("join 1")
    player.type("part")
    assert "East: not tried" in player.page.words


def test_when_pages_disagree_it_is_the_wrong_join_that_is_parted_and_not_the_last(player):
    player.type("join 1 2 east")  # one tile out
    player.walk("east east")
    player.type("join 1 9 south 9 east")
    assert player.advice.startswith("Pages disagree: - parts them")
    player.key("-")
    assert "!" not in "".join(player.page.lines())
    assert player.page.title == "Page 1"


def test_the_advice_leads_to_what_is_untried_and_with_the_treasure_to_the_way_out(rules):
    player = Player(rules).walk("east north south south east")
    assert player.advice == "Untried here: ↑ ↓ →"
    assert player.walk("north south east").advice == "Nearest untried: ←"
    assert player.walk("west").advice == "Untried here: >"
    player.walk("down east east east east north")
    assert player.advice == "To the entrance, on page 1: ↓ ← ← ← ← < ↑ ←"
    assert player.notebook.advice(1, typed=True).words.endswith("south, 4 west, up, north, west")
    assert player.page.lines()[3].count("←") == 4


@pytest.mark.parametrize("size", [(40, 14), (60, 20), (80, 24), (140, 45)])
def test_the_overview_lists_and_its_other_screens_compare_slide_join_and_part(player, size):
    listed, _, beside, laid, slid, *_ = player.press("1 enter enter left right enter", size)
    assert [line.split()[:2] for line in listed.splitlines()[1:3]] == [["1", "6"], ["new@", "4"]]
    assert "A new page" in beside.splitlines()[0] and "Page 1" in beside.splitlines()[0]
    assert "A new page, laid on page 1" in laid and "disagree" not in laid
    assert "they disagree in 1 place" in slid
    assert player.page.lines() == JOINED
    assert "Part the marked tiles from page 1?" in player.press("- enter", size)[1]
    assert player.notebook.pages(1) == 2


def test_a_player_who_does_as_the_notebook_says_gets_well_into_the_full_maze_with_few_pages():
    """The truth is read from the game only to mark the notebook. A wrong join is parted at once."""
    games = 30 if os.environ.get("DUNGEONRULES_THOROUGH") else 2
    rules, marks, reached, pages = dungeonrules.load("labyrinth"), Counter(), 0, []
    for seed in range(games):
        player, random, truth, seen = Player(rules, seed=seed), Random(seed), {}, set()
        for _ in range(300):
            cell, view = player.game.runtime.world.player.holder.cells[0], player.notebook.view(1)
            truth[view.current_pages[0]] = minus(cell, view.current_pages[0].position)
            seen.add(cell)
            assert len({minus(truth[page], at) for page, at in view.sheets[0].placed.items()}) == 1
            if view.suggested_match:
                wording = "may be" if player.advice.startswith("May be") else "looks like"
                player.key("+")
                page, onto, offset = player.notebook.view(1).joins[-1]
                marks[wording, is_right := offset == minus(truth[page], truth[onto])] += 1
                if not is_right:
                    player.hear(join_event("part", 1, Join(page, onto, offset)))
            found = next_goal(player.notebook.view(1))
            way = "wait" if not found else found.route.moves[0].way if found.route.moves else random.choice(found.ways)
            if player.walk(way.replace("wait", "skip")).game.result:
                break
        reached += len(seen)
        pages.append(player.notebook.pages(1))
    print(f"{reached / games:.0f} tiles; {sum(pages) / games:.1f} pages, at most {max(pages)}; {marks}")
    assert marks["looks like", True] >= 5 * max(marks["looks like", False], 1)
    assert reached / games >= 60  # a fifth of the maze
    assert sum(pages) / games <= 10


def test_a_wall_in_the_notebook_asks_first_and_another_way_is_taken_at_once():
    session = start(released("labyrinth", "small"), seed=3)  # there is a wall to the north, and none to the east
    screens = pressing(session, ["up", "up", "n", "up", "right"])
    assert "wall to the north" in screens[2]
    assert [event.text for event in session.journal.events if event.kind == "answer"] == ["North", "East"]
