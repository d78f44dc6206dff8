"""Every built-in exercise: its solution, its starting file, another route, a slip and padding."""

import pytest
from routes import ROUTES

from theorycheck import teaching
from theorycheck.claims import Settings
from theorycheck.rendering import formulas
from theorycheck.teaching import library, marking

NAMES = teaching.names()


def test_there_are_enough_exercises_of_every_kind():
    kinds = {name: entry["kind"] for name, entry in library.entries().items()}
    assert len(kinds) >= 24
    assert set(kinds.values()) == {"derive", "formula", "mistake", "counterexample"}
    assert {name for name, kind in kinds.items() if kind == "derive"} == set(ROUTES)
    assert all(len(entry["hints"]) >= 2 for entry in library.entries().values())


@pytest.mark.parametrize("markdown", [False, True], ids=["tex", "md"])
@pytest.mark.parametrize("name", NAMES)
def test_the_solution_is_accepted_and_the_starting_file_is_not(name, markdown):
    solved = teaching.check(name, teaching.solution(name, markdown))
    assert solved.mark == "accepted", solved
    untouched = teaching.check(name, teaching.start(name, markdown))
    assert (untouched.mark, untouched.steps) == ("incomplete", ())


@pytest.mark.parametrize("name", ROUTES)
def test_a_second_route_is_accepted(name):
    feedback = teaching.check(name, ROUTES[name].text)
    assert feedback.mark == "accepted", feedback


@pytest.mark.parametrize("name", ROUTES)
def test_a_planted_slip_is_found_at_its_step(name):
    feedback = teaching.check(name, ROUTES[name].slipped())
    assert feedback.mark == "wrong", feedback
    assert feedback.first_wrong.line == ROUTES[name].line
    assert "counterexample" in feedback.text()


@pytest.mark.parametrize("name", ROUTES)
def test_restating_the_goal_earns_nothing(name):
    exercise = teaching.load(name)
    left, rest = formulas.sides(exercise.steps[0].claim.statement)
    sign, right = rest.split(" ", 1)
    padded = rf"{left} = 1 \cdot ({left}) + 0 {sign} ({right}) + ({right}) - ({right}) = {right}"
    renamed = f"% tc: let \\Omega := {right}\n\\[ {left} {sign} \\Omega = {right} \\]"
    for text in (rf"\[ {exercise.display} \]", rf"\[ {padded} \]", renamed):
        feedback = teaching.check(exercise, text, budget=2000)
        assert feedback.mark == "incomplete", feedback
        assert "only restates the goal" in feedback.text()
    # It is the limit that stops it, and not only its likeness to the goal.
    assert marking.loopholes(exercise, Settings(budget=2000)) == []
