"""The cost of grading a class, against that of checking each answer on its own.

    python benchmarks/grading.py [NAME] [--answers 300] [--sample 300] [--jobs 1]

The answers are made up. Each takes one of several routes, leaves out some steps, spells things in
its own way, and may have a slip. Separate checks each get a fresh worker with the imports done, so
they are not charged for starting Python. They write no feedback page, and the class does.
"""

import argparse
import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from theorycheck import teaching, workers
from theorycheck.teaching import answers

# A route is a list of chains, and a chain is a list of rows. A row that starts with ? is optional.
ROUTES = {
    "ridge-dual-form": [
        [
            [
                "A^{-1} X^T y",
                "?= A^{-1} X^T I_n y",
                "= A^{-1} X^T B B^{-1} y",
                r"?= A^{-1} X^T (X X^T + \lambda I_n) B^{-1} y",
                r"?= A^{-1} (X^T X X^T + \lambda X^T) B^{-1} y",
                r"?= A^{-1} (X^T X + \lambda I_p) X^T B^{-1} y",
                "?= A^{-1} A X^T B^{-1} y",
                "= X^T B^{-1} y",
            ]
        ],
        [
            [
                "X^T B",
                r"?= X^T (X X^T + \lambda I_n)",
                r"?= X^T X X^T + \lambda X^T",
                r"?= (X^T X + \lambda I_p) X^T",
                "= A X^T",
            ],
            ["A^{-1} X^T", "= X^T B^{-1}"],
            ["A^{-1} X^T y", "= X^T B^{-1} y"],
        ],
        [
            [
                "A X^T OWN",
                r"?= X^T X X^T OWN + \lambda X^T OWN",
                r"?= X^T (X X^T + \lambda I_n) OWN",
                "= X^T B OWN",
                "= X^T y",
            ],
            ["X^T OWN", "= A^{-1} X^T y"],
        ],
        [
            [
                "X^T B^{-1} y",
                "= A^{-1} A X^T B^{-1} y",
                r"?= A^{-1} (\lambda X^T + X^T X X^T) B^{-1} y",
                "?= A^{-1} X^T B B^{-1} y",
                "= A^{-1} X^T y",
            ]
        ],
        [["A^{-1} X^T y", "?= I_p A^{-1} X^T y", "= X^T B^{-1} y"]],
    ],
    "sparse-norm": [
        [
            [
                r"\|x\|_1",
                r"?= \sum_{i=1}^p |x_i|",
                r"?= \sum_{i=1}^p x_i \operatorname{sign}(x_i)",
                "= OWN^T x",
                r"?\le |OWN^T x|",
                r"\le \|OWN\|_2 \|x\|_2",
                r"= \sqrt{\|x\|_0} \|x\|_2",
                r"\le \sqrt{k} \|x\|_2",
            ]
        ],
        [
            [r"\|OWN\|_2^2", r"= \|x\|_0", r"\le k"],
            [
                r"\|x\|_1",
                r"= \langle x, OWN \rangle",
                r"\le \|x\|_2 \|OWN\|_2",
                r"\le \|x\|_2 \sqrt{k}",
            ],
        ],
        [
            [r"\|x\|_1^2", "= (x^T OWN)^2", r"\le \|OWN\|_2^2 \|x\|_2^2", r"\le k \|x\|_2^2"],
            [r"\|x\|_1", r"\le \sqrt{k} \|x\|_2"],
        ],
        [[r"\|x\|_1", r"?\le \sqrt{\|x\|_0} \|x\|_2", r"\le \sqrt{k} \|x\|_2"]],
    ],
}
MEANINGS = {"ridge-dual-form": "B^{-1} y", "sparse-norm": r"\operatorname{sign}(x)"}
SLIPS = [
    (r"+ \lambda", r"- \lambda"),
    (r"\lambda ", ""),
    (r"\lambda", r"2 \lambda"),
    ("I_n", "I_p"),
    ("B^{-1}", "B"),
    ("A^{-1}", "A"),
    ("X^T X", "X X^T"),
    (r"\le", "="),
    (r"\le", r"\ge"),
    (r"\|x\|_2", r"\|x\|_\infty"),
    (r"\|OWN\|_2", r"\|OWN\|_\infty"),
    ("|x_i|", "x_i"),
]
SPELLINGS = [
    ("A^{-1}", r"(X^T X + \lambda I_p)^{-1}"),
    ("B^{-1}", r"(X X^T + \lambda I_n)^{-1}"),
    (r"X^T X + \lambda I_p", r"\lambda I_p + X^T X"),
    (r"X X^T + \lambda I_n", r"\lambda I_n + X X^T"),
    ("X^T y", "(X^T y)"),
    (r"\sqrt{k}", "k^{1/2}"),
    ("_{i=1}", "_{j=1}"),
    (r"\le ", r"\leq "),
    ("^T", r"^\top"),
]


def made_up(name: str, rng: random.Random) -> str:
    chains = [
        [row.lstrip("?") for row in chain if row[0] != "?" or rng.random() < 0.6]
        for chain in rng.choice(ROUTES[name])
    ]
    if rng.random() < 0.35:
        chain = rng.choice(chains)
        k = rng.randrange(1, len(chain))
        if slips := [slip for slip in SLIPS if slip[0] in chain[k]]:
            chain[k] = chain[k].replace(*rng.choice(slips), 1)
    rows = (first + " &" + " \\\\\n&".join(rest) for first, *rest in chains)
    text = "".join(f"\\begin{{align}}\n{each}\n\\end{{align}}\n" for each in rows)
    own = rng.choice(["u", "c", "s", r"{\alpha}"])
    text = f"% tc: let {own.strip('{}')} := {MEANINGS[name]}\n" + text.replace("OWN", own)
    for usual, other in SPELLINGS:
        if rng.random() < 0.3:
            text = text.replace(usual, other)
    return text.replace("x_i", "x_j") if "_{j=1}" in text else text


def processor_seconds() -> float:
    return sum(os.times()[:4])


def compare(name: str, count: int, sample: int, jobs: int) -> None:
    exercise, rng = teaching.load(name), random.Random(0)
    texts = [made_up(name, rng) for _ in range(count)]
    with tempfile.TemporaryDirectory() as top:
        (folder := Path(top, "answers")).mkdir()
        for k, text in enumerate(texts):
            (folder / f"{k:04}.tex").write_text(text, "utf-8")
        started = processor_seconds()
        rows = teaching.grade(exercise, folder, Path(top, "grades.csv"), jobs=jobs)
        together = processor_seconds() - started
    started = processor_seconds()
    marks = [teaching.check(exercise, text, jobs=1).mark for text in texts[:sample]]
    apart = (processor_seconds() - started) * count / len(marks)
    assert marks == [row.mark for row in rows[:sample]]
    steps = [step for text in texts for step in answers.read(exercise, text, "a.tex").steps]
    distinct = {step.claim.unfolded() for step in steps if hasattr(step, "claim")}
    print(
        f"{name}: {len(set(texts))} different answers, {len(steps)} steps, {len(distinct)} distinct"
    )
    print("  marks:", ", ".join(f"{n} {m}" for m, n in Counter(r.mark for r in rows).most_common()))
    print(
        f"  together {together:.1f} s, apart {apart:.1f} s (from {len(marks)})",
        f"ratio {together / apart:.2f}",
        sep=": ",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["ridge-dual-form"], help=" or ".join(ROUTES))
    parser.add_argument("--answers", type=int, default=300)
    parser.add_argument("--sample", type=int, default=300, help="how many to check separately")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    workers.use_one_thread()
    for each in options.names:
        compare(each, options.answers, options.sample, options.jobs)
