"""What earns credit, what does not, and what goes to the teacher."""

import pytest

from theorycheck import teaching
from theorycheck.teaching import ExerciseError, authoring

DUAL = "ridge-dual-form"
LEFT, MIDDLE, RIGHT = r"A^{-1} X^\top y", r"A^{-1} X^\top B B^{-1} y", r"X^\top B^{-1} y"
GOOD = rf"\[ {LEFT} = {MIDDLE} = {RIGHT} \]"
SCALARS = "% tc: let a, b, c \\in \\mathbb{R}\n% tc: assume |a| \\le 1\n"


def displays(*chains):
    return "\n".join(rf"\[ {chain} \]" for chain in chains)


def standings(feedback):
    return [step.standing for step in feedback.steps]


def own(text):
    return authoring.from_text(text, "own.tex")


@pytest.mark.parametrize(
    "text",
    [
        displays(f"{RIGHT} = {MIDDLE} = {LEFT}"),
        displays(f"{LEFT} = {MIDDLE}", f"{RIGHT} = {MIDDLE}"),
        displays(f"{LEFT} = {MIDDLE}", f"= {RIGHT}"),
        displays(f"{LEFT} = {RIGHT}") + "\nHere is why.\n" + GOOD,
        displays(r"X^\top B = A X^\top", r"A^{-1} X^\top = X^\top B^{-1}", f"{LEFT} = {RIGHT}"),
        "\\newcommand{\\Xt}{X^\\top}\n" + GOOD.replace(r"X^\top", r"\Xt"),
    ],
)
def test_the_layout_of_a_route_is_free(text):
    assert teaching.check(DUAL, text)


@pytest.mark.parametrize(
    "text",
    [
        displays(rf"{LEFT} = I_p {LEFT} = {RIGHT}"),
        displays(rf"{LEFT} = A^{{-1}} A {LEFT} = {RIGHT}"),
        displays(rf"{LEFT} - {RIGHT} = 0", f"{LEFT} = {RIGHT}"),
        displays(rf"2 {LEFT} = 2 {RIGHT}", f"{LEFT} = {RIGHT}"),
        displays(r"A^{-1} X^\top = X^\top B^{-1}", f"{LEFT} = {RIGHT}"),
        displays("B B^{-1} = I_n", f"{LEFT} = {RIGHT}"),
        displays(r"X^\top B = X^\top B + 0", f"{LEFT} = {RIGHT}"),
        displays(rf"\|{LEFT} - {RIGHT}\|_2 \le 0", f"{LEFT} = {RIGHT}"),
        displays(f"{LEFT} = {MIDDLE}"),
        displays(r"X^\top B = A X^\top"),
    ],
)
def test_true_steps_that_skip_the_work_are_incomplete(text):
    assert teaching.check(DUAL, text).mark == "incomplete"


def test_a_large_step_is_told_what_it_takes():
    feedback = teaching.check(DUAL, displays(r"A^{-1} X^\top = X^\top B^{-1}"))
    assert feedback.steps[0].judgement.moves == ("the inverse of $A$", "the inverse of $B$")


def test_the_result_itself_may_not_be_quoted_as_a_lemma():
    text = displays(r"\|x\|_1 \le \sqrt{\|x\|_0} \|x\|_2 \le \sqrt{k} \|x\|_2")
    feedback = teaching.check("sparse-norm", text, budget=3000)
    assert standings(feedback) == ["too large", "right"]
    assert "do without" in feedback.text()


def test_a_square_root_cannot_hide_the_goal():
    gap = r"\sqrt{\sqrt{k} \|x\|_2 - \|x\|_1}"
    text = displays(rf"\|x\|_1 \le \|x\|_1 + ({gap})^2 = \sqrt{{k}} \|x\|_2")
    assert teaching.check("sparse-norm", text, budget=3000).mark == "incomplete"


def test_a_step_may_hold_for_every_index():
    text = displays(r"|x_i| = x_i \operatorname{sign}(x_i) \quad \text{for } i = 1, \dots, p")
    assert standings(teaching.check("sparse-norm", text)) == ["right"]


@pytest.mark.parametrize(
    "text",
    [
        displays(rf"{LEFT} = A^{{-1}} (X^\top X)^{{-1}} X^\top X X^\top y = {MIDDLE} = {RIGHT}"),
        displays(rf"{LEFT} = {MIDDLE} = {RIGHT} \quad \text{{if }} n \ge p"),
    ],
)
def test_a_route_must_cover_the_whole_domain(text):
    feedback = teaching.check(DUAL, text)
    assert feedback.mark == "incomplete"
    assert feedback.steps[0].standing == "too narrow"
    assert feedback.steps[0].judgement.result.verdict == "refuted"


@pytest.mark.parametrize(
    ("goal", "chain", "mark"),
    [
        (r"a b \le |b| + 1", r"a b \le |a| |b| \le |b| < |b| + 1", "accepted"),
        (r"a b \le |b| + 1", r"|b| + 1 \ge |b| \ge a b", "accepted"),
        (r"a b \le |b| + 1", r"a b \le |b| + 2 \ge |b| + 1", "incomplete"),
        (r"a b < |b| + 1", r"a b \le |b| \le |b| + 1", "incomplete"),
        (r"a b < |b| + 1", r"a b \le |b| < |b| + 1", "accepted"),
    ],
)
def test_the_signs_must_add_up(goal, chain, mark):
    exercise = own(f"% exercise: moves 2\n{SCALARS}{displays(goal)}")
    assert teaching.check(exercise, displays(chain)).mark == mark


@pytest.mark.parametrize(
    "directive",
    [
        r"assume n \ge p",
        "skip",
        "reset",
        f"given {LEFT} = {RIGHT}",
        "let B := A",
        r"let \lambda \in \mathbb{R}",
        r"let X_{ij} \sim \mathcal{N}(0, 1)",
        r"let t \in (\lambda, 1)",
    ],
)
@pytest.mark.parametrize("comment", ["% tc: {}\n", "<!-- tc: {} -->\n\n"])
def test_an_answer_cannot_change_the_context(directive, comment):
    feedback = teaching.check(DUAL, comment.format(directive) + GOOD)
    assert feedback.mark == "refused"
    assert standings(feedback) == ["right", "right"]


def test_an_unread_step_goes_to_the_teacher_even_beside_a_complete_route():
    feedback = teaching.check(DUAL, GOOD + displays(r"\operatorname{magic}(X) = 0"))
    assert (feedback.mark, feedback.hints) == ("referred", ())


def test_feedback_says_whether_the_later_steps_follow():
    slip = r"A^{-1} X^\top B^{-1} y"
    carried = teaching.check(DUAL, displays(f"{LEFT} = {slip} = I_p {slip}"))
    assert carried.summary.endswith("the later steps follow from it")
    later = teaching.check(DUAL, displays(r"X^\top B = X^\top", r"X^\top B y = X^\top y"))
    assert later.summary.endswith("the later steps follow from it")
    stray = teaching.check(DUAL, displays(f"{LEFT} = {slip}", "X X^\\top = B"))
    assert stray.summary.endswith("look at line 2 too")


def test_hints_come_first_and_repairs_on_request():
    text = displays(r"X^\top B = X^\top X X^\top - \lambda X^\top")
    plain = teaching.check(DUAL, text)
    assert (len(plain.hints), plain.repairs) == (1, ())
    helped = teaching.check(DUAL, text, hints=2, repairs=True).text()
    assert helped.index("hint 2") < helped.index("repair: it holds")


VARIANCE = r"\sigma^2 \operatorname{tr}(A^{-2} X^\top X)"


@pytest.mark.parametrize(
    ("name", "chain", "mark"),
    [
        ("orthogonal-design", rf"{VARIANCE} = p n (\sigma / (\lambda + n))^2", "accepted"),
        ("orthogonal-design", rf"{VARIANCE} = p \sigma^2 / n", "wrong"),
        ("orthogonal-design", rf"{VARIANCE} = {VARIANCE} + 0", "incomplete"),
        ("ridge-mean", r"\mathbb{E}[\hat{w}] = w^* - \lambda A^{-1} w^*", "accepted"),
        ("ridge-mean", r"\mathbb{E}[\hat{w}] = 2 \mathbb{E}[\hat{w} / 2]", "incomplete"),
        ("variance-ceiling", rf"{VARIANCE} \le \sigma^2 \min(p, n) / (4 \lambda)", "accepted"),
        ("variance-ceiling", rf"{VARIANCE} \le \sigma^2 p / \lambda", "incomplete"),
        ("variance-ceiling", rf"{VARIANCE} \le \sigma^2 / (4 \lambda)", "wrong"),
    ],
)
def test_a_formula_is_marked_without_giving_it_away(name, chain, mark):
    feedback = teaching.check(name, displays(chain), hints=0)
    assert feedback.mark == mark
    secret = teaching.load(name).steps[0].claim.statement.args[1].latex()
    assert secret not in teaching.start(name) + feedback.text()
    assert all(
        not step.get("account") and "evaluated" not in step for step in feedback.record()["steps"]
    )


@pytest.mark.parametrize(
    ("said", "mark"),
    [
        (["step 2"], "accepted"),
        (["step 3"], "wrong"),
        (["step 1", "step 2"], "incomplete"),
        (["step 9"], "incomplete"),
        (["the second"], "referred"),
    ],
)
def test_naming_the_wrong_step(said, mark):
    text = "".join(f"% answer: {each}\n" for each in said)
    assert teaching.check("slip-in-the-sparse-norm", text).mark == mark


PAIR = r"\begin{pmatrix} 1 \\ 1 \end{pmatrix}"


@pytest.mark.parametrize(
    ("said", "mark", "words"),
    [
        ([f"x = {PAIR}", "t = 1/2"], "accepted", "fails"),
        ([f"x = {PAIR}", r"t = \sqrt{2} / 2"], "referred", "too close"),
        (["x = 1", "t = 1"], "wrong", "holds"),
        ([f"x = {PAIR}", "t = -1"], "wrong", "hypothesis"),
        ([f"x = {PAIR}", "t = 1", "p = 3"], "wrong", "must be 3×1"),
        (["x = 1", "t = 1", "p = 1/2"], "wrong", "whole number"),
        (["x = 1", "t = 1/0"], "wrong", "undefined"),
        ([f"x = {PAIR}"], "incomplete", "$t$"),
        (["x = big", "t = 1"], "referred", "not read"),
    ],
)
def test_a_counterexample_is_tried_exactly(said, mark, words):
    exercise = own(
        "% exercise: kind counterexample\n% tc: let p \\in \\mathbb{N}\n% tc: let t > 0\n"
        "% tc: let x \\in \\mathbb{R}^p\n" + displays(r"\|x\|_2 \le t \|x\|_1")
    )
    feedback = teaching.check(exercise, "".join(f"% answer: {each}\n" for each in said))
    assert feedback.mark == mark
    assert words in feedback.summary


def test_a_teacher_may_write_markdown():
    exercise = authoring.from_text(
        "<!-- exercise: lemmas none -->\n<!-- tc: let p \\in \\mathbb{N} -->\n"
        "<!-- tc: let x, y \\in \\mathbb{R}^p -->\n\nWords.\n\n"
        "$$ x^\\top y \\le \\|x\\| \\|y\\| + 1 $$",
        "own.md",
    )
    assert "Words." in teaching.start(exercise)
    feedback = teaching.check(exercise, displays(r"x^\top y \le \|x\| \|y\| \le \|x\| \|y\| + 1"))
    assert standings(feedback) == ["too large", "right"]


def test_verify_finds_a_lax_limit_and_a_false_given_result():
    goal = displays(r"a b \le |b|")
    solution = displays(r"a b \le |a| |b| \le |b|")
    text = f"% exercise: given c \\le b\n{SCALARS}{goal}\n% exercise: solution\n{solution}"
    feedback, faults = teaching.verify(own(text))
    assert feedback
    assert ["false" in faults[0], "fits in one step" in faults[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("% exercise: kind essay", "own.tex:1: the kind"),
        ("\n% exercise: hnit x", "own.tex:2:"),
        ("% exercise: moves many", "whole number"),
        ("% exercise: moves 1", "a display"),
        ("% exercise: moves 1\n" + displays("a = a"), "no declaration"),
        (f"% exercise: moves 1\n{SCALARS}" + displays("a = a = a"), "one equation"),
    ],
)
def test_a_faulty_exercise_is_refused_with_its_reason(text, words):
    with pytest.raises(ExerciseError, match=words):
        teaching.load(own(text))
