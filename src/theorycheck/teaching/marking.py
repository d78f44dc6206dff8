"""From an answer to its mark, for each kind of exercise."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from theorycheck import terms as T
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Counterexample, Result, Settings, Verdict
from theorycheck.teaching import judging, values, working
from theorycheck.teaching.answers import Answer
from theorycheck.teaching.exercise import Exercise, ExerciseError, Passage
from theorycheck.teaching.feedback import Feedback, Mark
from theorycheck.teaching.judging import Standing
from theorycheck.teaching.moves import measure
from theorycheck.teaching.sealing import is_rearrangement
from theorycheck.teaching.working import Marked, Shared
from theorycheck.terms import Term

Outcome = tuple[Mark, str]

_STILL_TO_DO = {
    *T.AVERAGES,
    *(T.CONDITIONAL_MEAN, T.ARGMIN, T.DERIVATIVE, T.HESSIAN, T.LIMIT, T.INTEGRAL),
    *(T.SUM, T.PRODUCT, T.TRACE, T.DETERMINANT, T.MAX_OVER, T.MIN_OVER),
}
"""A closed form has none of these, unless the teacher's own has."""


@lru_cache(maxsize=1024)
def _checked(claim: Claim, settings: Settings, lemmas: tuple[Term, ...] = ()) -> Result:
    return check_claim(claim, settings, lemmas)


def _first(marked: Sequence[Marked], *standings: Standing) -> Marked | None:
    return next((each for each in marked if each.standing in standings), None)


def _of_a_wrong_step(marked: Sequence[Marked], wrong: Marked) -> Outcome:
    later = marked[[each is wrong for each in marked].index(True) + 1 :]
    summary = f"the first wrong step is on line {wrong.line}"
    stray = [e for e in later if e.standing is not Standing.RIGHT and not e.judgement.is_carried]
    if stray:
        return Mark.WRONG, f"{summary}; after it, look at line {stray[0].line} too"
    return Mark.WRONG, summary + "; the later steps follow from it" * bool(later)


def _of_a_derivation(exercise: Exercise, marked: Sequence[Marked]) -> Outcome:
    goal = exercise.problem.goal
    if working.reaches(marked, goal, Standing.RIGHT):
        return Mark.ACCEPTED, "the steps add up to the goal"
    if faulty := _first(marked, Standing.LARGE, Standing.NARROW):
        return Mark.INCOMPLETE, f"the step on line {faulty.line} is {faulty.standing}"
    return Mark.INCOMPLETE, working.shortfall(marked, exercise.steps[0].claim.statement)


def _unfinished(end: Term, goal: Term) -> str:
    left, right = goal.args
    if strays := [s for s in T.free_symbols(end) if s not in right.free and not T.is_whole(s)]:
        return f"the formula should not have ${strays[0]}$ in it"
    allowed = {term.op for term in T.subterms(right)}
    left_over = [term for term in T.subterms(end) if term.op in _STILL_TO_DO - allowed]
    if left_over or is_rearrangement(end, left):
        return f"${(*left_over, end)[0]}$ has still to be worked out"
    return ""


def _of_a_formula(exercise: Exercise, marked: Sequence[Marked], settings: Settings) -> Outcome:
    problem, left = exercise.problem, exercise.steps[0].claim.statement.args[0]
    goal, ends = problem.goal, working.reached(marked, problem.goal, Standing.RIGHT)
    if narrow := _first(marked, Standing.NARROW):
        outcome = Mark.INCOMPLETE, f"the step on line {narrow.line} is too narrow"
    elif faults := [fault for end in ends if (fault := _unfinished(end, goal))]:
        outcome = Mark.INCOMPLETE, faults[0]
    else:
        outcome = Mark.INCOMPLETE, f"no chain with the right signs starts from ${left}$"
    for end in (end for end in ends if not _unfinished(end, goal)):
        same = Claim(T.EQ(end, goal.args[1]), problem.hypotheses)
        verdict = Verdict.PROVED if goal.op is T.EQ else _checked(same, settings).verdict
        if verdict is Verdict.PROVED:
            return Mark.ACCEPTED, "the formula is right"
        if not verdict.fails:
            outcome = Mark.REFERRED, "the bound holds, and could not be compared with the one meant"
        elif outcome[0] is not Mark.REFERRED:
            outcome = Mark.INCOMPLETE, "the bound holds, but it is not the one that is asked for"
    return outcome


def _of_working(exercise: Exercise, marked: Sequence[Marked], settings: Settings) -> Outcome:
    if not marked:
        return Mark.INCOMPLETE, "there is no step to check yet"
    if wrong := _first(marked, Standing.WRONG):
        return _of_a_wrong_step(marked, wrong)
    if doubtful := _first(marked, Standing.OPEN):
        return Mark.REFERRED, f"the step on line {doubtful.line} needs a teacher's eye"
    if exercise.kind == "derive":
        return _of_a_derivation(exercise, marked)
    return _of_a_formula(exercise, marked, settings)


def first_wrong(exercise: Exercise, settings: Settings) -> tuple[int, Result]:
    """The number of the first wrong step in the exercise's own working."""
    for number, step in enumerate(exercise.steps, 1):
        # With little work at first, or the prover would spend it all on a step that is false.
        for share in (judging.ALONE, 1):
            result = _checked(step.claim, judging.share(settings, share), exercise.problem.given)
            if result.verdict is not Verdict.UNDECIDED:
                break
        if result.verdict.fails:
            return number, result
        if not result.verdict.holds:
            raise ExerciseError(f"{exercise.name}: step {number} is undecided: {result.reason}")
    raise ExerciseError(f"{exercise.name}: no step was found to be wrong")


def _of_a_choice(exercise: Exercise, stated: Sequence[str], settings: Settings) -> Outcome:
    chosen = list(dict.fromkeys(text for text in stated if text.lower() not in ("step ?", "?", "")))
    if len(chosen) != 1:
        return Mark.INCOMPLETE, "name one step, in a comment such as `answer: step 2`"
    if not (found := re.fullmatch(r"(?:step)?\s*\(?([0-9]{1,3})\)?\.?", chosen[0], re.IGNORECASE)):
        return Mark.REFERRED, f"this was not read as the number of a step: {chosen[0][:80]}"
    number, (wrong, _) = int(found[1]), first_wrong(exercise, settings)
    if not 1 <= number <= len(exercise.steps):
        return Mark.INCOMPLETE, f"the steps are numbered from 1 to {len(exercise.steps)}"
    if number != wrong:
        return Mark.WRONG, f"step {number} is not the first wrong step"
    return Mark.ACCEPTED, f"step {number} is the first wrong step"


def _of_values(exercise: Exercise, stated: Sequence[str], settings: Settings) -> Outcome:
    try:
        sides = values.sides(exercise.steps[0].claim, stated, settings)
    except values.Unfinished as error:
        return Mark.INCOMPLETE, str(error)
    except values.Unfit as error:
        return Mark.WRONG, str(error)
    except values.Unclear as error:
        return Mark.REFERRED, str(error)
    return Mark.ACCEPTED, f"the claim fails at your values: its sides are {values.both(*sides)}"


def mark(exercise: Exercise, answer: Answer, settings: Settings, shared: Shared) -> Feedback:
    marked = working.marked_steps(answer.steps, exercise.problem, settings, shared)
    if exercise.kind == "mistake":
        outcome = _of_a_choice(exercise, answer.stated, settings)
    elif exercise.kind == "counterexample":
        outcome = _of_values(exercise, answer.stated, settings)
    else:
        outcome = _of_working(exercise, marked, settings)
    feedback = Feedback(exercise.title, *outcome, tuple(marked), answer.refusals)
    if answer.refusals:
        return replace(feedback, mark=Mark.REFUSED, summary=answer.refusals[0])
    return feedback


def solution(exercise: Exercise, settings: Settings) -> list[Passage]:
    """The teacher's. Where it does not name the wrong step or the values, the checker does."""
    passages = list(exercise.solution)
    if exercise.kind in ("derive", "formula"):
        has_working = any(passage.kind == "display" for passage in passages)
        if not has_working and exercise.kind == "derive":
            raise ExerciseError(f"{exercise.name} has no solution")
        return passages + [Passage("display", exercise.display)] * (not has_working)
    if any(passage.kind == "answer" for passage in passages):
        return passages
    number, result = first_wrong(exercise, settings)
    found, said = result.evidence, [Passage("answer", f"step {number}")]
    if isinstance(found, Counterexample):
        at = ", ".join(f"${passage.text}$" for passage in values.stated(found))
        which = f"of step {number} " * (exercise.kind == "mistake")
        sides = values.both(found.left, found.right)
        passages.append(Passage("prose", f"At {at}, the sides {which}are {sides}."))
        said = said if exercise.kind == "mistake" else values.stated(found)
    return passages + said


def loopholes(exercise: Exercise, settings: Settings) -> list[str]:
    """What would let an answer through that should not pass."""
    problem, faults = exercise.problem, []
    for fact in problem.given:
        glance = judging.share(settings, judging.ALONE)
        if _checked(Claim(fact, problem.hypotheses), glance).verdict.fails:
            faults.append(f"it takes ${fact}$ for granted, which is false")
    if (size := problem.size) is not None:
        work = judging.MEASURING * settings.budget
        found = measure(T.oriented(problem.goal), problem, size, {}, work)
        if found is not None and found.fits(size):
            moves = "; ".join(found.moves) or "rearranging alone"
            faults.append(f"the whole goal fits in one step ({moves}), so lower the limit")
    return faults
