"""Claims for tests, written as an author would write them."""

from theorycheck import latex


def context(*directives):
    r"""Each directive is a string such as r"let x \in \mathbb{R}^n" or r"assume x_i > 0"."""
    result = latex.Context()
    for directive in directives:
        verb, text = directive.split(maxsplit=1)
        {"let": result.let, "assume": result.assume}[verb](text)
    return result


def claim(statement, *directives):
    return latex.claim_in(statement, context(*directives))


def term(text, *directives):
    return latex.parse(text, context(*directives))
