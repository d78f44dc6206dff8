"""A verdict depends on what a claim says, and not on how it is written or on the seed.

To try other claims: python tests/test_invariance.py FILE.jsonl, where each line has the keys
"claim", "let" and "assume".
"""

import json
import random
import re
import sys

import pytest

from theorycheck import latex
from theorycheck import terms as T
from theorycheck.checker import check_claim
from theorycheck.claims import Claim, Settings
from theorycheck.latex.groups import levels

MIRROR = {T.EQ: T.EQ, T.LE: T.GE, T.LT: T.GT, T.PRECEQ: T.SUCCEQ, T.PREC: T.SUCC}
MIRROR |= {right: left for left, right in MIRROR.items()}
# Letters with no meaning of their own to the reader, such as e, d, I and the indices have.
LETTERS = [*"abcghqruvwxyzABCDGHJKMQRSUVWXYZ", *(rf"\{x}" for x in ("alpha", "eta", "mu", "rho"))]
SPACES = [" ", "  ", "\t", "\u00a0", r" \, ", r" \; ", " ~"]


def read(texts):
    statement, *directives = texts
    return latex.claim(
        statement,
        [text[4:] for text in directives if text.startswith("let ")],
        [text[7:] for text in directives if text.startswith("assume ")],
    )


def renamed(texts, rng):
    names = dict(zip(LETTERS, rng.sample(LETTERS, len(LETTERS)), strict=True))

    def rename(text):
        verb = re.match("(let |assume )?", text).end()
        tokens = latex.tokenize(latex.Source(text, "claim"), verb)
        found = [t for level in levels(tokens) for t in level if t.text in names]
        for token in sorted(found, key=lambda token: -token.start):
            text = f"{text[: token.start]}{{{names[token.text]}}}{text[token.end :]}"
        return text

    return read(map(rename, texts))


def respaced(texts, rng):
    def respace(text):
        return re.sub(r"(?<=[-+=,)]) |(?<=[^a-z\\]) (?=[-+=])", lambda _: rng.choice(SPACES), text)

    return read(map(respace, texts))


def with_directives_shuffled(texts, rng):
    return read([texts[0], *rng.sample(texts[1:], len(texts) - 1)])


def with_sides_swapped(texts, rng):
    def swap(term):
        return MIRROR[term.op](*term.args[::-1]) if term.op in MIRROR else term

    claim = read(texts)
    return Claim(swap(claim.statement), tuple(map(swap, claim.hypotheses)))


def with_terms_reordered(texts, rng):
    def reorder(term):
        commutes = term.op is T.ADD or (term.op is T.MUL and all(x.is_scalar for x in term.args))
        is_size = T.is_whole(term)
        return term.with_args(term.args[::-1]) if commutes and not is_size else term

    claim = read(texts)
    statement, *hypotheses = (T.rewrite(t, reorder) for t in (claim.statement, *claim.hypotheses))
    return Claim(statement, tuple(hypotheses))


REWRITES = [renamed, respaced, with_directives_shuffled, with_sides_swapped, with_terms_reordered]


def verdicts(texts, seed=0):
    """Of the claim as it stands, after each rewrite, and with another seed."""
    rng, claim, known = random.Random(seed), read(texts), {}
    found = {}
    for name, each in [("as written", claim), *((f.__name__, f(texts, rng)) for f in REWRITES)]:
        if each not in known:
            known[each] = str(check_claim(each, Settings()).verdict)
        found[name] = known[each]
    return found | {"another seed": str(check_claim(claim, Settings(seed=seed + 1)).verdict)}


SIZES = r"let n, p \in \mathbb{N}"
VECTORS = [SIZES, r"let x, y \in \mathbb{R}^n"]
RIDGE = [SIZES, r"let X \in \mathbb{R}^{n \times p}", "let a > 0"]
NOISE = [*VECTORS, r"let z \sim \mathcal{N}(x, I_n)"]
SQUARES = [SIZES, r"let A, B \in \mathbb{R}^{n \times n}", r"assume A \succ 0"]
CONVEX = [*VECTORS, r"let g : \mathbb{R}^n \to \mathbb{R}", r"assume g \text{ is convex}"]
TWINS = [
    (r"a^2 + b^2 \ge # a b", "2", "3", ["let a > 0", "let b > 0"]),
    (r"\log(1 + a) \le # a", "1", "0.9", ["let a > -1"]),
    (r"\|x + y\|_2^2 \le # \|x\|_2^2 + 2 \|y\|_2^2", "2", "1", VECTORS),
    (r"(X^\top X + a I)^{-1} X^\top = X^\top (X X^\top + # a I)^{-1}", "1", "2", RIDGE),
    (r"\mathbb{E}\|z + y\|_2^2 = \|x + y\|_2^2 + #", "n", "1", NOISE),
    (r"B^\top A B + A \succeq # A", "1", "2", SQUARES),
    (r"g(x) + g(y) \ge # g((x + y) / 2)", "2", "3", CONVEX),
]


@pytest.mark.parametrize(("statement", "true", "false", "directives"), TWINS)
def test_a_claim_and_its_false_twin(statement, true, false, directives):
    for filling, expected in ((true, "proved"), (false, "refuted")):
        found = verdicts([statement.replace("#", filling), *directives])
        assert found == dict.fromkeys(found, expected)


@pytest.mark.parametrize("rewrite", [renamed, with_sides_swapped, with_terms_reordered])
def test_a_rewrite_changes_the_term(rewrite):
    texts = [r"a + b \le 1", "let a, b > 0"]
    assert rewrite(texts, random.Random(0)) != read(texts)


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as lines:
        for number, row in enumerate(map(json.loads, lines), 1):
            directives = [f"{verb} {text}" for verb in ("let", "assume") for text in row[verb]]
            try:
                found = verdicts([row["claim"], *directives], number)
            except latex.ReadError as error:
                print(number, "not read:", error.reason, flush=True)
                continue
            if changed := {k: v for k, v in found.items() if v != found["as written"]}:
                print(number, row["claim"], "is", found["as written"], "but", changed, flush=True)
