"""Random packs from the whole language, with secrets. `python -m support.secret_packs SEED` prints one.

The secrets are a hidden `curse`, a face-down `crib`, a shuffled `pile`, unseen chance, and unexplored places. They can
be copied to `tally`, `aside` and `stash`, which the screen leaves out.
"""

import json
import sys

from .pack_generator import Author

OFF_SCREEN = ("tally", "aside", "stash", "curse", "crib", "pile", "will")
SECRET_STATS = {
    "curse": {"start": "1d4", "hidden": True},
    "crib": {"start": "[1, 2, 3, 4]", "face_down": True},
    "pile": "shuffled([1, 2, 3, 4, 5, 6])",
    "tally": {"start": 0, "bookkeeping": True},
    "aside": 0,
    "stash": {"start": "[]", "type": "list of number"},
}
SECRET_VALUES = {
    "number": "me.curse|me.curse|me.tally|me.aside|first(me.crib) or 0|last(me.pile) or 0|sum(me.stash)|doom"
    "|max(me.will)|count(me.pile)|count(me.stash)|me.will|coin.worth|me[coin.skill]",
    "flag": "me.curse > 2|me.tally > 1|me.aside = 2|me.stash has 1|first(me.pile) = 1",
    "numbers": "me.crib|me.pile|me.stash|[me.curse]",
}
UNSEEN_CHANCE = {
    "number": "any(1, 2, 3)|omen|lot|1d2 + me.curse",
    "numbers": "shuffled([1, 2, 3])",
    "flag": "1d4 > me.curse",
}
ON_A_MAP = {
    "number": "count(everywhere(monsters))|count((beyond(here, <way>) or here).monsters)",
    "flag": "(beyond(here, <way>) or here) is pit|(last(reachable(here)) or here) is hall",
    "monsters": "everywhere(monsters)",
}
SECRET_STEPS = [
    "set: me.tally = <number>",
    "set: me.tally = <number>",
    "set: me.aside = <number>",
    "gain: <number> me.tally",
    "gain: <number> me.aside",
    "gain: <number> me.curse",
    "set: me.stash = <numbers>",
    "move: <number> to me.stash",
    "draw: min(1, count(me.pile)) from me.pile to me.stash",
    "draw: min(1, count(me.crib)) from me.crib to me.hand",
    "move: me.pile to me.stash",
    "gain: me.tally gold",
    "lose: me.aside hp",
    "roll: fate",
    "do: guess(<number>)",
    "gain: (peek or 0) gold",
]
GRID = {"shape": "grid", "shown": "explored", "terrain": "any(areas)", "width": 3, "height": 2}


class SecretAuthor(Author):
    def __init__(self, seed):
        super().__init__(seed)
        self.risk = 0
        self.density = self.chance.choice([0.03, 0.08, 0.2])
        self.has_map = self.sometimes(0.25)
        self.lines_said = 0

    def value(self, sort, depth=2):
        """Text on the screen may not roll, and is given no secret: it would only tell it."""
        forms = self.chance.choice([SECRET_VALUES, SECRET_VALUES, UNSEEN_CHANCE, *[ON_A_MAP] * 2 * self.has_map])
        if self.may_roll and sort in forms and self.sometimes(self.density * 2):
            return self.filled(self.pick(forms[sort]), 0)
        return super().value(sort, depth)

    def step(self, depth):
        if self.sometimes(0.12):
            self.lines_said += 1
            said = [name for name in self.locals if self.sometimes(0.5)]
            return [{"say": self.pick(["Hush.", f"Line {self.lines_said}."]) + "".join(f" ${name}" for name in said)}]
        if self.sometimes(self.density):
            return [self.line(self.pick(SECRET_STEPS))]
        if self.sometimes(self.density):
            return self.wager(depth)
        if self.sometimes(self.density):
            return self.between_questions()
        return super().step(depth)

    def between_questions(self):
        """Two questions, and between them dice that only a secret may call for."""
        flag, number = (self.pick(SECRET_VALUES[sort]) for sort in ("flag", "number"))
        rolls = [
            {f"if {flag}": {"gain": "1d2 me.curse"}},
            {f"if {flag}": {"let": "whim = any(1, 2)"}},
            {"let": f"whim = 1d4 if {flag} else 1"},
            {"let": f"whim = ({flag}) and 1d4 > 2"},
            {"let": f"whim = (max(0, min(2, floor({number}))))d4"},
        ]
        return [{"choose": "first_guess from [1, 2]"}, self.pick(rolls), {"choose": "next_guess from [1, 2]"}]

    def wager(self, depth):
        """A value, then any steps, and then a question or a roll that hangs on it."""
        name, value = (
            f"bet_{depth}",
            self.pick([*SECRET_VALUES["number"].split("|"), *UNSEEN_CHANCE["number"].split("|")]),
        )
        first = self.pick([{"let": f"{name} = {value}"}, {"secretly": [{"let": f"{name} = 1d3"}]}])
        if self.sometimes(0.2) and "peek" not in self.banned:
            first = {"let": f"{name} = peek or 0"}
        self.locals[name] = "number"
        between = self.block(depth - 1) if depth > 0 and self.sometimes(0.6) else []
        guess = {
            "choose": {
                "Low": {f"if {name} < 2": {"gain": "1 me.gold"}},
                "High": {f"if {name} > 1": {"lose": "1 me.hp"}},
            }
        }
        return [first, *between, self.pick([guess, {"let": f"margin = 1d6 + {name}"}, {"set": f"me.tally = {name}"}])]

    def kinds(self):
        kinds = super().kinds()
        will = {"start": 2, "max": self.pick(["me.curse + 1", 5, 5, 5, 5])}
        for name in ("heroes", "monsters"):
            kinds[name]["stats"] |= SECRET_STATS | {"luck": "1d3", "will": will}
        return kinds

    def item(self):
        """Things that share a name give themselves away, as the manual says."""
        return {key: part for key, part in super().item().items() if key != "name"}

    def actions(self, has_map):
        menus = super().actions(self.has_map)
        if self.sometimes(0.1):
            menus = {"cursed": {"when": "me.curse > 2"} | menus["main"] | {"act0": {"do": self.steps(1)}}} | menus
        if self.sometimes(0.1):
            menus["main"]["cut"] = {"each": "card in me.crib", "label": "Cut", "do": self.steps(1, card="number")}
        if self.has_map and self.sometimes(0.5):
            menus["main"]["leap"] = {"do": [{"choose": "spot from around(here, 2)"}, {"move": "me to spot"}]}
        return menus

    def pack(self):
        pack = super().pack()
        pack["formulas"]["doom"] = "2 * me.curse"
        pack["items"]["coin"] |= {"skill": self.pick(["curse", "luck"])}
        pack["tables"] |= {
            "omen": {"type": "number", "rows": [1, 2, 3], "secret": True},
            "lot": {"type": "number", "rows": [1, 2, 3], "no_repeats": True, "secret": self.sometimes(0.5)},
            "fate": {
                "roll": self.pick(["1d2 + min(2, max(0, floor(me.curse)))", "1d4"]),
                "secret": self.sometimes(0.5),
                "rows": {rows: self.steps(1, banned=("fate", "event", "guess", "peek")) for rows in ("1-2", "3-4")},
            },
        }
        private = {"banned": ("guess", "peek", "fate", "event", "trap", "hit(")}
        pack["rules"]["guess(answer)"] = self.steps(1, answer="number", **private)
        pack["rules"]["peek"] = [*self.steps(0, **private), {"result": self.alone("<number>", **private)}]
        pack["start"] = [step for step in pack["start"] if "build" not in step]
        pack.pop("maps", None)
        if self.has_map:
            pack["maps"], pack["start"] = {"land": GRID}, [{"build": "land"}, *pack["start"]]
        pack.pop("screen", None)
        if self.sometimes(0.7):
            shown = [name for name in pack["kinds"]["heroes"]["stats"] if name not in OFF_SCREEN] + ["will"]
            counts = [{"Pile": "$(count(me.pile))"}] * self.sometimes(0.5)
            pack["screen"] = {"sheet": {"show": shown + counts}, "items": {"of": "me.items", "show": ["wear"]}}
        return pack


def random_secret_pack(seed):
    return json.dumps(SecretAuthor(seed).pack(), indent=0, ensure_ascii=False)


if __name__ == "__main__":
    print(random_secret_pack(int(sys.argv[1])))
