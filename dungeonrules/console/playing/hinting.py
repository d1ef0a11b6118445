"""Asking `auto` what it would do."""

from dungeonrules.quoting import for_shell
from dungeonrules.session.session import Session

HINTS = "hints"
NO_PRACTICE = "auto has not practised these rules."


def hint(session: Session) -> tuple[str, str]:
    """What to say, and the id of the option that it names, if any. Only a hint that is given marks the score."""
    game, question = session.game, session.game.question
    if question is None or question.kind == "die":
        return "There is nothing to choose just now.", ""
    from dungeonrules.tools.playtest.learning import hints  # numpy takes a while

    if (learned := hints.adviser_for(game.pack)) is None:
        pack, variants, settings = game.pack.origin
        changes = [*(("--variant", each) for each in variants), *(("--set", each) for each in settings)]
        command = for_shell("dungeonrules", "simulate", pack, *(word for pair in changes for word in pair))
        return f"{NO_PRACTICE} To get hints, run: {command} --bot auto", ""
    answer, is_first = hints.hint(game, learned), HINTS not in session.marks
    session.marks.add(HINTS)
    session.save()
    option = next((option for option in question.options if option.id == answer), None)
    words = f"auto would pick: {option.label if option else answer}." + " Your score will be marked." * is_first
    return words, (option.same_as or option.id) if option else ""
