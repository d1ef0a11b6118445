"""The Labyrinth notebook: it draws what the host has said, and the host gives nothing else away."""

import textwrap
from random import Random

import pytest
from support.sample_maps import SYMBOLS, assert_straight

import dungeonrules
from dungeonrules.interpreter.engine.bots import host_map
from dungeonrules.interpreter.engine.execution import turns
from dungeonrules.interpreter.engine.execution.things import move
from dungeonrules.interpreter.engine.narration.events import Event
from dungeonrules.interpreter.engine.runtime import NeedsAnswer
from dungeonrules.interpreter.engine.tape import Tape
from dungeonrules.interpreter.engine.view import view
from dungeonrules.interpreter.model.things import Place
from dungeonrules.problems import NOWHERE, PackError
from dungeonrules.session.notebook import Notebook

# These differ in size, walls, currents, depth and wells. Yet `ANSWERS` hears the same in both: it bumps into a solid
# wall or a breakable one, swims downstream or gets nowhere, and falls one floor or two.
ANSWERS = "east east east east east east shoot east mine north south east skip east south north skip drop mine"
ONE = """\
floor 1
    +---+---+---+---+---+---+---+---+---+
  E   .   .   .   .   . | .   .   .   .$|
    +   +   +   +   +   +   +   +   +   +
    | .   .   .   .   ~>  ~>  ~>  ~>  M |
    +   +   +   +   +   +   +   +   +   +
    | S   .   .   .   .   .   .   .   C |
    +---+---+---+---+---+---+---+---+---+
floor 2
    +---+---+---+---+---+---+---+---+---+
    |Oa2  .   .   .   .   .   .   .   . |
    +   +   +   +   +   +   +   +   +   +
    | .   .   .   .   .   .   .   .  Oa1|
    +   +   +   +   +   +   +   +   +   +
    | S   .   .   .   .   .   .   .   B |
    +---+---+---+---+---+---+---+---+---+
"""
OTHER = """\
floor 1
    +---+---+---+---+---+---+
  E   .   .   .   .   . : . |
    +   +   +   +   +   +   +
    | M   ~<  ~<  ~<  ~<  . |
    +   +   +   +   +   +   +
    | C   .   .   .   .  Oa3|
    +---+---+---+---+---+---+
floor 2
    +---+---+---+---+---+---+
    | .   .   .   .   .   . |
    +   +   +   +   +   +   +
    | .   .   .$  .  Oa2  . |
    +   +   +   +   +   +   +
    | C   .   .   .   .   . |
    +---+---+---+---+---+---+
floor 3
    +---+---+---+---+---+---+
    | .   .   .   .   .   . |
    +   +   +   +   +   +   +
    |Oa1  .   .   .   .   . |
    +   +   +   +   +   +   +
    | B   .   .   .   .   . |
    +---+---+---+---+---+---+
"""


def variant(drawing):
    return "maps:\n  labyrinth:\n    drawing: |\n" + textwrap.indent(drawing, " " * 6)


def pages(notebook, seat=1):
    return [notebook.page(seat, index) for index in range(notebook.pages(seat))]


@pytest.mark.parametrize("mode", ["--json", "--plain"])
def test_two_mazes_with_the_same_replies_give_the_same_output(run, write, tmp_path, mode):
    asides = ["why", "look", "map", "notebook", "notebook all", "join", "part", "journal", "undo", "up", "nonsense"]
    typed = [line for answer in ANSWERS.split() for line in (answer, *asides)]
    outputs = []
    for drawing in (ONE, OTHER):
        save = tmp_path / "game.json"
        options = ("--variant", write(variant(drawing)), "--seed", 1, "--save", save, mode)
        played = run("play", "labyrinth", *options, input="\n".join(typed) + "\n")
        outputs.append((played.exit_code, played.stdout, run("journal", save).stdout))
        for file in tmp_path.glob("game.*"):
            file.unlink()
    assert outputs[0] == outputs[1]
    assert all(words in text for words in ("its mouth", "A chasm", "A well") for text in outputs[0][1:])


class Table:
    """A game in which an action can be taken back, to steer two mazes into giving the same replies."""

    def __init__(self, rules, seed, players):
        self.run, self.notebook = host_map(rules, seed, players)[0], Notebook()
        self.run.narrator.narrating = True

    def act(self, answers):
        self.run.world.trail, self.run.narrator.events, self.run.chooser = [], [], Tape(answers)
        turns.play_action(self.run)
        return [event.text for event in self.run.narrator.events if event.kind in ("say", "end")]

    def set_down(self, tile, random):
        """Put the player on any tile of that sort, unheard."""
        places = [place for place in self.run.world.map.contents if place.entry.id == tile]
        move(self.run, self.run.world.player, random.choice(places), NOWHERE)

    def menu(self):
        try:
            self.act([])
        except NeedsAnswer as unanswered:
            return unanswered.ask()

    def all_that_is_seen(self):
        events = self.run.narrator.events
        for event in events:
            self.notebook.record(event)
        advice = self.notebook.pages(1) and self.notebook.advice(1)
        return events, self.menu(), view(self.run), pages(self.notebook)[:2], advice


@pytest.mark.parametrize("players", [1, 2])
def test_random_mazes_look_alike_for_as_long_as_their_replies_agree(players):
    rules = dungeonrules.load("labyrinth", ["small"], {"floors": 2, "rivers": 3, "chasms": 3, "solid_walls": 5})
    heard = set()
    for seed in range(0, 4, 2):
        random, tables = Random(seed), [Table(rules, seed + each, players) for each in (0, 1)]
        for turn in range(200):
            tile = random.choice(["river", "mouth", "well", "ground"])
            for table in tables if turn % 3 == 0 else ():
                table.set_down(tile, random)
            ids = [option.id for option in tables[0].menu().options if option.id != "drop"]
            answers = [random.choice(ids), random.choice(ids[:4])]
            replies, others = (table.act(answers) for table in tables)
            if replies != others or tables[0].run.world.ending:
                for table in tables:
                    table.run.world.rewind()
                continue
            assert tables[0].all_that_is_seen() == tables[1].all_that_is_seen()
            heard |= set(replies)
    assert {"A wall.", "A river. The current has you.", "A river mouth.", "You wash up at its mouth."} <= heard


@pytest.fixture(scope="module")
def rules():
    return dungeonrules.load("labyrinth", ["hand-drawn"])


def notebook_after(rules, answers, players=1):
    """An answer that starts with `!` is a note."""
    game, notebook = dungeonrules.Game(rules, seed=1, players=players), Notebook()
    events = list(game.events)
    for answer in answers.split():
        events += [Event("note", answer[1:], game.view().seat)] if answer[0] == "!" else game.answer(answer)
    for event in events:
        notebook.record(event)
    return notebook


def test_a_page_shows_tiles_walls_and_what_has_not_been_tried(rules):
    (page,) = pages(notebook_after(rules, "east east mine east south south west"))
    assert page.lines() == [
        "┌━━━╴ ? ╷",
        "┃ E   . ┃",
        "└━━━┐   ╵",
        "    ┆ . ?",
        "    │",
        "    │@A ?",
        "    ╵ ?",
    ]
    assert page.rows[page.focus[1]][page.focus[0]].character == "A"
    assert "You: arsenal. North: ground. South: not tried. East: not tried. West: wall." in page.words
    assert "Entrance: 2 north and 1 west." in page.words


def test_a_broken_wall_is_redrawn(rules):
    to_the_wall = "east south south east north"
    assert notebook_after(rules, to_the_wall).page(1, 0).lines()[4].endswith("╶───╴")
    assert notebook_after(rules, f"{to_the_wall} mine north").page(1, 0).lines()[4][10] == "×"


def test_a_river_a_chasm_and_a_well_each_start_a_page_that_gets_a_number_once_it_has_grown(rules):
    walks = ["east south east", "south west", "east east north north north"]
    titles = [notebook_after(rules, " ".join(walks[:count])).page(1, 0).title for count in (1, 2, 3)]
    assert titles == [
        "A new page, after the river on page 1",
        "A new page, some way after the river on page 1",  # the chasm was on a scrap
        "A new page, after the well on page 2",
    ]


def test_drifting_and_swimming_use_up_no_numbers(write):
    rules = dungeonrules.load("labyrinth", [str(write(variant(OTHER)))])
    to_the_mouth = "east east east east east south" + " east" * 20 + " skip"
    assert notebook_after(rules, to_the_mouth + " west" * 5).pages(1) == 2


def test_stairs_are_untried_until_climbed_and_lead_back_to_the_page_that_was_left(rules):
    to_the_stairs = "east south east  south west  east east"
    assert "@S▲" in "".join(notebook_after(rules, to_the_stairs).page(1, 0).lines())
    page = notebook_after(rules, f"{to_the_stairs} up west east down").page(1, 0)
    assert page.title == "Page 2, below page 3"
    assert "@S3" in "".join(page.lines())
    assert ("S3", "Led to page 3") in [(glyph.character, meaning) for glyph, meaning in page.legend]


def test_others_pages_can_be_read_but_not_their_notes(rules):
    notebook = notebook_after(rules, "!mine-all-mine east  north", players=2)
    (own, traced), (second, first) = pages(notebook, 1), pages(notebook, 2)
    assert [page.title for page in (own, traced, second, first)] == [
        "Page 1",
        "Player 2's page 1",
        "Page 1",
        "Player 1's page 1",
    ]
    assert traced.lines() == [line.replace("@", "&") for line in second.lines()]
    assert ["mine-all-mine" in repr(page) for page in (own, traced, second, first)] == [True, False, False, False]


def test_the_notebook_can_be_turned_off():
    rules = dungeonrules.load("labyrinth", ["small"], {"notebook": "false"})
    assert notebook_after(rules, "north south east west").pages(1) == 0


def test_a_page_stays_small_however_far_a_pack_sketches():
    notebook = Notebook()
    for _ in range(2000):
        for stroke in (("step", "east"), ("step", "south"), ("tile", "Road", "=", "")):
            notebook.record(Event("sketch", "", data=(1, *stroke)))
    assert len(notebook.page(1, 0).rows) < 100


def test_a_stroke_that_does_not_exist_is_explained(load):
    with pytest.raises(PackError, match="Did you mean `wall`"):
        load("start: {sketch: wal north}")


def test_strokes_from_a_damaged_journal_are_left_out():
    notebook = Notebook()
    for data in [
        (),
        ("x",),
        (1,),
        (1, "tile", 3),
        (1, "wall", "sideways"),
        (1, "step", ()),
        (1, "drift", "far"),
        (1, "one_of", 1),
        (1, "tried", "up"),
        (1, "tile", "Bog", "%", ""),
    ]:
        notebook.record(Event("sketch", "", data=data))
    assert notebook.page(1, 0).lines() == ["  ?", "?@% ?", "  ?"]


def test_a_page_never_shows_a_tile_that_is_not_there():
    rules = dungeonrules.load("labyrinth", ["small", "ice"], {"floors": 2, "rivers": 2, "chasms": 2})
    for seed in range(3):
        table, random = Table(rules, seed, 1), Random(seed)
        truth = {place.cells[0]: place for place in table.run.world.map.contents if isinstance(place, Place)}
        for _ in range(250):
            table.act(
                [random.choice([each.id for each in table.menu().options if each.direction or each.id == "skip"])]
            )
            if table.run.world.ending:
                break
            for event in table.run.narrator.events:
                table.notebook.record(event)
            if not table.notebook.pages(1):
                continue
            page, (x, y, floor) = table.notebook.page(1, 0), table.run.world.player.holder.cells[0]
            for row in range(1, len(page.rows), 2):
                for column in range(2, len(page.rows[row]), 4):
                    place = truth.get((x + (column - page.focus[0]) // 4, y + (row - page.focus[1]) // 2, floor))
                    drawn = page.rows[row][column - page.rows[row][column].character.isdigit()]  # as in `O12`
                    assert drawn.character in (" ", place and place.entry.fields["symbol"].constant)


@pytest.mark.parametrize("symbol", SYMBOLS)
def test_no_symbol_bends_the_notebook(symbol):
    def page(symbol):
        notebook = Notebook()
        room = [["tile", "Lair", symbol, ""], ["wall", "north"], ["wall", "south"]]
        find = ["find", "Gold", "$", ""]
        for stroke in [*room, find, ["step", "east"], *room, ["step", "east"], *room, find, ["wall", "east"]]:
            notebook.record(Event("sketch", "", data=(1, *stroke)))
        return notebook.page(1, 0)

    assert_straight(page(symbol), page("x"), symbol)
    assert page(symbol).lines()[1].count("$") == 2
