"""The key to the book: what its set phrases mean. It explains only those that the book uses."""

from dungeonrules import limits
from dungeonrules.interpreter.language.functions import FUNCTIONS
from dungeonrules.interpreter.language.verbs.flow import Turn
from dungeonrules.interpreter.language.verbs.questions import ChooseItem
from dungeonrules.interpreter.language.verbs.story import Stop
from dungeonrules.interpreter.model.expressions import Operator
from dungeonrules.text import capitalise
from dungeonrules.tools.rulebook.sections import Listing, Said, Section

KEY_TITLE = "How to read this book"
_OBVIOUS = 50  # a function whose help is no longer than this is told in full by its wording

# By the term that the walk notes in `Lexicon.used`.
_TERMS = {
    "dice": ("2d6", "Roll two six-sided dice, and add them. Roll afresh each time that dice are named."),
    "digits": ("d66, d666", "Roll a six-sided die for each digit of the number."),
    "fudge": ("dF", "A die whose faces are −1, 0 and +1."),
    "exploding": ("exploding", f"On its top face, roll a die again and add, up to {limits.EXPLOSIONS} times."),
    "blank": ("“… [x] …”", "Words in double quotes are read out, with what is in square brackets filled in."),
    "term": (
        "‘x’, the x",
        "A name that a rule introduces keeps its value to the end of that rule. Look any other up under Formulas or "
        "Settings, and work it out afresh each time.",
    ),
    "counts": ("counts as yes", "Is anything but no, none, 0, blank or an empty list."),
    "pick": ("pick one of", "If there is nothing to pick, you cannot take the action."),
    "build": ("lay out", "The map replaces any other, and the players go to its start."),
    FUNCTIONS["any"].usage: ("Found", "An entry’s chances in a random pick: 2 is twice the usual 1, and 0 is never."),
    "usually": (
        "(usually)",
        "True of each entry that gives no other value. Before, After and When steps add to these.",
    ),
    "listed": ("the listed …", "All the entries in the section of that name, whether or not they are in play."),
    "marked": ("marked", "That stat or column says yes. Where nothing is said, it is no."),
    "gain": ("gain, lose", "A stat stops at its limits, and an amount below 0 counts as 0."),
    "set": ("set, add, take", "A stat stops at its limits. This is no gain or loss, so it sets nothing off."),
    "transfer": ("gain a thing", "Take it, if it is in play; otherwise a new one appears in your hands."),
    "spawn": ("bring in", "A new one appears, at your location unless another is named. Roll its stats once, now."),
    "gives": ("Gives", "The bonus lasts while you hold the thing, or are in the place."),
    "follow": (
        "follow the rule",
        "Carry out its steps, under Rules, and then come back. In a rule, “you” is whoever follows it.",
    ),
    "hook": (
        "Before, After",
        "These steps apply if, at the outset, you are the thing, hold it or are in it, or follow the rule with it. "
        "They may change “the amount” gained or lost, or what the rule is followed with. None sets itself off.",
    ),
    Stop.wording: (
        "go no further",
        "Skip the rest of this rule, row or action, and go back to whatever sent you to it. In a Before, this also "
        "cancels what was about to happen.",
    ),
    Turn.wording: ("give a turn", "It takes one of the actions, as its entry says, and is “you” for that action."),
    ChooseItem.wording: ("choose one of", "If there is nothing to choose from, the choice is none."),
    Operator.WITHOUT.value: ("without, out of", "Take just one out of the list for each that is named."),
    "sketch": ("sketch", "A help with mapping, in the player’s own notebook. It changes nothing in the game."),
}


def key_section(used: set[str]) -> Section:
    rows = [Listing("", [term], [Said(meaning)]) for key, (term, meaning) in _TERMS.items() if key in used]
    phrases = [
        Said(f"{capitalise(wording.format(*'…' * wording.count('{')))}: {function.help.replace('`', '')}")
        for function in FUNCTIONS.values()
        if function.usage in used and (len(function.help) > _OBVIOUS or ";" in function.help)
        for wording in function.wording[:1]
    ]
    rows += [Listing("", ["Other phrases"], phrases)] if phrases else []
    return Section("", KEY_TITLE, [], ["Words", "Meaning"], rows)
