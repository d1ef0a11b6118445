"""Fuzzing the parsers: any input gives a value or a located message, and values agree with brute force."""

import operator
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from dungeonrules import PackError
from dungeonrules.interpreter.checks.range_analysis import RangeAnalysis
from dungeonrules.interpreter.model.numbers import parse_ranges
from dungeonrules.problems import Position
from dungeonrules.tools.lint import lint
from dungeonrules.tools.odds.rolling import NO_PACK, parse_roll, roll

WORDS = """
    1 0 2.5 d6 2d6kh1 d66 dF 1d2! + - * / x ( ) [ ] , . = != < >= and or not is has if else where by it me here map
    none true north compass min( max( any( first( count( round( highest( sum( line( distance( holder( opposite(
    beyond( wall( everywhere( "a" "$me" "$(1)" .name $ ' é ٣ ²
""".split()  # noqa: SIM905


def soup(words):
    return st.lists(st.sampled_from(words), max_size=9).flatmap(
        lambda some: st.sampled_from([" ".join(some), "".join(some)])
    )


@settings(max_examples=600)
@given(st.text(max_size=20) | soup(WORDS))
def test_any_expression_gives_a_value_or_a_located_message(text):
    try:
        (rolled,) = roll(parse_roll(text, NO_PACK), NO_PACK, 1, 1)
    except PackError as error:
        assert error.problems
        assert all(1 <= problem.at.column <= len(text) + 1 and problem.message for problem in error.problems)
    else:
        assert isinstance(rolled.value, int | Fraction | str)


@settings(max_examples=300)
@given(
    st.text(max_size=12) | soup(["0", "00", "1", "12", "-", "–", "+", "<", ">=", ",", "or", "more", "less", "to", "²"])
)
def test_any_range_gives_spans_or_a_located_message(text):
    place = Position("file", 3, 7)
    try:
        spans = parse_ranges(text, place)
    except PackError as error:
        assert [problem.at for problem in error.problems] == [place]
    else:
        assert spans and all(low <= high for low, high in spans)


YAML = """
    tables: rows: roll: kinds: stats: fields: game: player: actions: do: rules: start: maps: shape: cave screen:
    show: examples: dice: bots: plays: t: a: 1: 1-2: - d6 { } [ ] , &a *a <<: " ' | > # ! ? % if else: choose: say:
    $x
""".split()  # noqa: SIM905
LINES = st.tuples(st.integers(0, 3), st.lists(st.sampled_from(YAML), min_size=1, max_size=3))


@settings(max_examples=300)
@given(st.lists(LINES, max_size=7))
def test_any_file_gives_located_messages(tmp_path_factory, lines):
    pack = tmp_path_factory.getbasetemp() / "soup.yaml"
    pack.write_text("".join(f"{'  ' * depth}{' '.join(words)}\n" for depth, words in lines), encoding="utf-8")
    for problem in lint(pack):
        assert problem.at.file == str(pack)
        assert 1 <= problem.at.line <= len(lines) + 1


OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
LEAVES = st.integers(-4, 9).map(lambda n: (f"({n})", {n})) | st.integers(1, 6).map(
    lambda n: (f"d{n}", set(range(1, n + 1)))
)


def combined(parts):
    (left, ones), sign, (right, others) = parts
    if sign in OPERATORS:
        return f"({left} {sign} {right})", {OPERATORS[sign](one, other) for one in ones for other in others}
    if sign == "half":
        return f"floor({left} / 2)", {one // 2 for one in ones}
    return f"max({left}, {right})", {max(one, other) for one in ones for other in others}


SUMS = st.recursive(
    LEAVES,
    lambda inner: st.tuples(inner, st.sampled_from([*OPERATORS, "half", "max"]), inner).map(combined),
    max_leaves=4,
)


@given(SUMS)
def test_rolls_and_lint_agree_with_brute_force_on_what_can_come_up(case):
    text, possible = case
    code = parse_roll(text, NO_PACK)
    assert {rolled.value for rolled in roll(code, NO_PACK, 1, 10)} <= possible
    reach = RangeAnalysis(NO_PACK).possible_values(code.tree)
    assert {number for low, high in reach.spans for number in range(low, high + 1)} == possible
