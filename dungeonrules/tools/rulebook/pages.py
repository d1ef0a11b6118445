"""A pack's pages, as a gamebook prints them."""

from dungeonrules.interpreter.model.pack import Action, Pack, Page
from dungeonrules.text import humanise
from dungeonrules.tools.rulebook.sections import Listing, Said, Section, headed
from dungeonrules.tools.rulebook.steps import outline
from dungeonrules.tools.rulebook.voice import Voice
from dungeonrules.tools.rulebook.wording import condition, text


def pages_section(pack: Pack, voice: Voice) -> Section:
    notes = ["On turning to a page, skip any steps that are left. It stays open until you make one of its choices."]
    rows = [Listing(name, [humanise(name)], _page(page, voice)) for name, page in pack.pages.items()]
    return Section("pages", "Pages", notes, ["Page", "What happens"], rows)


def _page(page: Page, voice: Voice) -> list[Said]:
    choices = [line for action in page.actions.values() for line in _choice(action, voice)]
    heading = f"Once {condition(page.when.tree, voice)}, choose one" if page.when else "Choose one"
    return outline(page.opening.steps, voice) + (headed(heading, choices) if choices else [])


def _choice(action: Action, voice: Voice) -> list[Said]:
    only = f", only if {condition(action.when.tree, voice)}" if action.when else ""
    return headed(f"• {' '.join(text(action.label.tree, voice).split())}{only}", outline(action.steps.steps, voice))
