"""The limits that keep a stranger's pack from hanging the program. All are far above real use."""

FILE_BYTES = 1_000_000
PACK_BYTES = 4_000_000
PACK_FILES = 500
YAML_DEPTH = 60
YAML_NODES = 200_000  # in one pack, with every alias written out
CHECKING = 2_000_000  # words compiled and names compared, in loading one pack
FAMILY = 100  # entries that one `each` stands for

IMPORT_BYTES = 4_000_000  # of JSON or HTML, which are mostly markup
IMPORT_LINES = 20_000
IMPORT_TAGS = 100_000
IMPORT_CELLS = 100_000
IMPORT_RESULTS = 10_000

EXPRESSION_WORDS = 300
EXPRESSION_DEPTH = 40
DICE = 1_000
SIDES = 1_000_000
REROLLED_SIDES = 100
EXPLOSIONS = 20  # extra rolls of one exploding die
NUMBER = 10**18
SEED_DIGITS = 1_000
TEXT = 10_000

STEPS = 1_000_000  # words of rules run by one action
COMPILING = 60_000  # words of rules that one action is the first to use
TRIALS = 2_000_000  # steps of all the games that one lint plays, and the drawings that it tries
VARIANTS = 600_000  # steps of checking, for all the variants that one lint loads
PROOF = 5_000_000  # steps of all the moves that are tried for the maps of one action
SEARCH = 10_000_000  # steps of one search by a bot
LOOK = 50_000  # steps of one play of an option, in working out its stakes
STAKES = 5_000_000  # steps of all those plays, for one question
TOLD = 1_000_000  # characters that one action shows
PANELS = 30_000  # characters that are drawn of all the panels
REPORT = 1_000  # characters in the working of one roll
HELD = 2_000  # things inside one thing
PLACES = 5_000
OPTIONS = 10_000  # of one menu
PLAYERS = 8
SAVED = 1_000_000  # values in a save
UNDO = 100  # actions that can be taken back
UNDO_STEPS = 3_000_000  # of all those actions together
