"""What the words that describe a name say about it: "a symmetric n × n matrix with ...".

Each rule takes its words out. What is left decides whether the description was understood.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.english import VALUE, Mood
from theorycheck.documents.prose.formulas import INDICES, Mention, Name, Target, names_in
from theorycheck.documents.prose.knowledge import Entry, Kind
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.groups import split
from theorycheck.latex.respelling import tokens_of, written

_ITH = r"(?:the |its )?(?:⟦\w+⟧ ?-?(?:th)? |[ijk] ?th )?"

# The words, the kind that they imply, and what they state of the symbol #.
_PROPERTIES: list[tuple[str, Kind, list[str]]] = [
    (
        r"(?:symmetric,? (?:and )?)?(?:positive semidefinite|nonnegative definite|psd)",
        "square",
        [r"# \succeq 0"],
    ),
    (r"(?:symmetric,? (?:and )?)?(?:positive definite|spd|pd)", "square", [r"# \succ 0"]),
    (r"negative definite", "square", [r"# \prec 0"]),
    (r"(?:skew |anti ?)symmetric", "square", [r"# = -#^\top"]),
    (r"orthogonal project(?:ion|or)(?: matri\w+)?(?! on)", "square", [r"# = #^\top", "# # = #"]),
    (r"symmetric(?! about| around| random| distribution)", "square", [r"# = #^\top"]),
    (r"idempotent", "square", ["# # = #"]),
    (r"invertible|nonsingular", "square", [r"# \text{ is invertible}"]),
    (r"orthonormal columns|columns (?:that )?(?:are|be) orthonormal", "matrix", [r"#^\top # = I"]),
    (r"orthonormal rows|rows (?:that )?(?:are|be) orthonormal", "matrix", [r"# #^\top = I"]),
    (
        r"(?<!rows that are )(?<!columns that are )ortho(?:gonal|normal)(?! to| col| row| vec| bas| eig)",
        "matrix",
        [r"#^\top # = I"],
    ),
    (
        r"full column rank|(?:linearly )independent columns|columns that are linearly independent",
        "matrix",
        [r"#^\top # \succ 0"],
    ),
    (r"full row rank|(?:linearly )independent rows", "matrix", [r"# #^\top \succ 0"]),
    (r"square(?! root| integ| of)", "square", []),
    (
        r"unit (?:euclidean )?(?:vectors?|norm|length)|(?:norm|length) (?:one|1)",
        "vector",
        [r"\lVert # \rVert_2 = 1"],
    ),
    (
        r"probability vectors?|in the (?:probability )?simplex",
        "vector",
        [r"(#)_j \ge 0", r"\sum_j (#)_j = 1"],
    ),
    (r"nonzero(?: column)?(?= vector)", "vector", [r"\lVert # \rVert_2 > 0"]),
]
_SIGNS = {"positive": "> 0", "nonnegative": r"\ge 0", "negative": "< 0", "nonzero": r"\ne 0"}
_NOUNS: list[tuple[Kind, re.Pattern[str]]] = [
    ("function", E.words("functions?")),
    ("matrix", E.words("matrix|matrices")),
    ("vector", E.words("vectors?")),
    (
        "natural",
        E.words("(?:positive )?integers?|natural numbers?|number of|sample size|dimension"),
    ),
    ("scalar", E.words("scalars?|constants?|numbers?|reals|step ?size|learning rate|multiplier")),
]
_LAWS = {
    "normal": r"\mathcal{N}",
    "gaussian": r"\mathcal{N}",
    "exponential": r"\mathrm{Exp}",
    **{law: rf"\mathrm{{{law.title()}}}" for law in "bernoulli binomial poisson uniform".split()},
    **{law: rf"\mathrm{{{law.title()}}}" for law in "beta gamma laplace".split()},
}
_LAW = "|".join(_LAWS)
_MEAN = rf"(?:common )?(?:mean|expectation)(?: vector)? ({VALUE}|zero|0)|(zero) mean"
_SPREAD = (
    rf"(?:common |finite )?(variance|covariance|standard deviation)(?: matrix)? ({VALUE}|one|1)"
    r"|(unit variance|identity covariance)"
)


class Description:
    def __init__(
        self,
        telling: Telling,
        found: Target,
        mention: Mention,
        words: str,
        together: Sequence[Name],
    ) -> None:
        self.telling, self.knowledge = telling, telling.knowledge
        self.found, self.name, self.mention = found, found.name, mention
        self.words = self.original = _own_share(words, found.name, together)
        self.together = together
        self.place = telling.place = mention.place

    @property
    def entry(self) -> Entry:
        return self.knowledge.entry(self.name, self.place)

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])", self.words)
        if match:
            self.words = f"{self.words[: match.start()]} ~ {self.words[match.end() :]}"
        return match

    def value(self, mark: str) -> str:
        """The formula at a placeholder, without any bound on it; or a number in words."""
        if mentions := self.telling.sentence.mentioned(mark):
            return written(mentions[0].sides[0])
        return {"zero": "0", "one": "1"}.get(mark, mark)

    def state(self, *forms: str) -> None:
        for form in forms:
            self.telling.state(form.replace("#", self.name.text))

    def apply(self) -> None:
        telling, name = self.telling, self.name
        known = self.knowledge.find(name)
        if name.text in ("i", "j", "I") or name.letter == "I" or (known and known.directives):
            return
        quantified = telling.mood is Mood.ANY or re.search(r"\b(?:let|fix|given) $", telling.before)
        if not self.words.strip() and not quantified:
            return
        if known is not None and known.name.key != name.key and not self._stands_apart(known):
            if re.search(rf"{E.RESTRICTS.pattern}|iid|independent", self.words):
                self._of_entries(known)
            return
        if known and self._redeclares(known):
            telling.declared(name, self.place)
        rules: list[Callable[[], None]] = [self._denials, self._shape, self._parts, self._meaning]
        for rule in (*rules, self._law, self._moments, self._properties, self._kind, self._rest):
            rule()
        self.entry.introduced |= bool(quantified) or telling.mood is not Mood.SO

    def _stands_apart(self, array: Entry) -> bool:
        """Whether `x_1` is being introduced, and is not an entry or a member of something known."""
        if array.name.is_member or re.search(r"\b(?:entr|elem|compon|coord|iid|indep)", self.words):
            return False
        return (
            array.kind not in ("vector", "matrix")
            or not self.name.is_member
            or "row" in self.words
            or "column" in self.words
        )

    def _of_entries(self, array: Entry) -> None:
        if array.name.is_member or array.definition is not None:
            self.telling.doubt([array.name])
            return
        words = f"has entries that {self.words}"
        Description(self.telling, Target(array.name), self.mention, words, ()).apply()

    def _redeclares(self, known: Entry) -> bool:
        said = re.search(r"(?:^|; )(?:be|is|are|denotes?) |^(?:an?|any|every|all) ", self.words)
        anew = self.telling.mood in (Mood.LET, Mood.ANY) and not self.mention.signs
        opening = re.search(r"\b(?:let|fix|consider|given|take|for)\b", self.telling.before)
        return bool(said and anew and opening and not self.found.parameters)

    def _denials(self) -> None:
        self.entry.unconstrained |= bool(E.UNCONSTRAINED.search(self.words))
        denial = (
            r"(?:not(?: necessarily| assumed)?|need not|possibly|no longer|may)(?: to)?(?: be)?"
        )
        while self.take(rf"{denial}(?: (?!matri|vector)[a-z]+){{1,3}}|nonsymmetric|nonsquare"):
            self.entry.unconstrained = True
        if re.search(r"\b(?:either|or)\b", self.words) and E.RESTRICTS.search(self.words):
            self.words = "equal"

    def _shape(self) -> None:
        size: list[str] | None = None
        self.take("of the same (?:size|shape|dimensions?|length)")
        if found := self.take(r"(⟦s\d+⟧)"):
            tokens = self.telling.sentence.mentioned(found[1])[0].tokens
            size = [written(part) for part in split(tokens, r"\times")]
        elif found := self.take(
            rf"({VALUE})[- ]by[- ]({VALUE})|({VALUE}) rows and ({VALUE}) columns"
        ):
            size = [self.value(mark) for mark in found.groups() if mark]
        elif found := self.take(
            rf"({VALUE})[- ](?:dimensional|(?=vector))|of (?:length|dimension) ({VALUE})"
        ):
            size = [self.value(found[1] or found[2])] if "matri" not in self.words else None
        elif found := self.take(r"(?:in|of) (⟦v\d+⟧)"):
            upper = re.fullmatch(r"\S+?(?:\^\{?(.*?)\}?)?", self.value(found[1]))
            size = upper[1].split(r" \times ") if upper and upper[1] else []
        if size is not None and self.entry.definition is None and "function" not in self.words:
            self.telling.shape(self.name, size, self.place)

    def _define(self, name: Name, body: str, parameters: tuple[Name, ...] = ()) -> None:
        name = Name(name.stem, "i", marked=name.text) if name.count else name
        self.telling.define(Target(name, parameters), tokens_of(body), self.place)

    def _parts(self) -> None:
        """Rows, columns and eigenvalues of a matrix, named from either side."""
        name, telling = self.name, self.telling
        slices = {"row": "_{#:}", "column": "_{:#}", "diagonal": "_{##}"}
        parts = "row|column|diagonal|entry|entrie|component|coordinate|element"
        if name.is_member:
            whole = r"(?:the )?(?:[a-z]+ ){0,2}(⟦n\d+⟧)"
            pattern = rf"{_ITH}({parts})s?(?: \w+)? of {whole}"
            if self.entry.definition is None and (found := self.take(pattern)):
                array = telling.sentence.mentioned(found[2])[0].names[0]
                telling.name_parts(name, array, slices.get(found[1], "_#"))
            return
        if self.entry.kind != "vector" and self.take(r"diagonal(?! entr| elem| of)"):
            sides = (
                set(re.findall(r"\w+", self.entry.space.text.replace(r"\times", "")[10:]))
                if self.entry.space
                else set()
            )
            self.entry.is_diagonal = True
            self.entry.opaque = self.place if len(sides) > 1 else None
            self.entry.kind = "matrix" if self.entry.space else "square"
        verb = r"(?: that)?(?: is| are| equal to| given by)?(?: the)?(?: [a-z]+s)?"
        listing = (
            rf"{_ITH}({parts}|eigenvalue|singular value)s?(?: entries| elements)?{verb} ({VALUE})"
        )
        if found := self.take(listing):
            mention = telling.sentence.mentioned(found[2])[0]
            first = next(iter(mention.names or names_in(mention.tokens)), name)
            member = Name.member(first.stem.rstrip("'"))
            if not first.is_member or member.stem == name.stem and found[1] in slices:
                self.words += " equal"
            elif "value" in found[1]:
                self._spectrum(member, found[1], name.text, mention)
            elif member.stem != name.stem:
                family = self.knowledge.entry(first if first.count else member, self.place)
                size = re.findall(r"\^\{(.*)\}", family.space.text) if family.space else []
                if self.entry.space is None and size and family.count:
                    sizes = [family.count, *size] if found[1] == "row" else [*size, family.count]
                    telling.shape(name, sizes, self.place)
                part = "_{##}" if self.entry.is_diagonal else slices.get(found[1], "_#")
                telling.name_parts(member, name, part)

    def _spectrum(self, member: Name, which: str, matrix: str, mention: Mention) -> None:
        words = self.telling.sentence.words
        self._define(Name.member(member.stem), f"{_operator(which)}_i({matrix})")
        rising = r"\le" in mention.signs or re.search("(?<!non)increasing|nonzero", words)
        self.knowledge.entry(member, self.place).opaque = self.place if rising else None

    def _meaning(self) -> None:
        """Descriptions that amount to a definition."""
        name = self.name
        if self.entry.definition is not None and self.telling.is_new(self.entry):
            return
        if self.entry.definition is not None and self.entry.section == self.knowledge.section:
            return
        spectrum = r"(eigenvalue|singular value)s? of (⟦[ne]\d+⟧)"
        if found := self.take(r"(?:logistic )?sigmoid(?: function)?|logistic function"):
            self._define(name, r"\frac{1}{1 + \exp(-\check{z})}", (Name(r"\check{z}"),))
            self.knowledge.entry(Name(r"\check{z}"), self.place).kind = "scalar"
        elif found := self.take(rf"(largest|maximum|top|smallest|minimum) {spectrum}"):
            end = "min" if found[1] in ("smallest", "minimum") else "max"
            if name.lower not in (r"\mathrm{max}", r"\mathrm{min}") or not self.found.parameters:
                self._define(name, rf"{_operator(found[2])}_{{\{end}}}({self.value(found[3])})")
            else:
                del self.knowledge.entries[name.key]
                self.words = ""
        elif name.is_member and not self.found.parameters and (found := self.take(spectrum)):
            self._spectrum(name, found[1], self.value(found[2]), self.mention)
        elif found := self.take(r"(min|max)imiz(?:er of|es|ing) (?:the [a-z]+ )?(⟦n\d+⟧)"):
            function = self.telling.sentence.mentioned(found[2])[0].names[0]
            if not re.search(r"\b(?:over|subject|among|on)\b", self.words):
                self._optimum(found[1], self.knowledge.find(function))

    def _optimum(self, aim: str, function: Entry | None) -> None:
        if function is None or function.kind == "function" and function.definition is None:
            if function is not None and function.space is not None:
                text = function.name.text
                self.telling.shape(
                    self.name, re.findall(r"\^\{?(\w)", function.space.text), self.place
                )
                if any(
                    "convex" in f.said.text and f.said.names[0] == function.name
                    for f in self.knowledge.facts
                ):
                    self.state(rf"\nabla {text}(#) = 0")
                    return
            self.words += " optimum"
        elif len(function.parameters) == 1:
            w = function.parameters[0].text
            self._define(
                self.name, rf"\operatorname*{{arg{aim}}}_{{{w}}} {function.name.text}({w})"
            )
        else:
            self.words += " optimum"

    def _law(self) -> None:
        if re.search(r"densit|pdf|cdf|that of|function|quantile", self.words):
            return
        law = None
        of_entries = bool(re.search(r"entries|entry|elements|components|coordinates", self.words))
        if found := self.take(r"(⟦l\d+⟧)"):
            law = self.value(found[1])
        elif self.take(r"standard (?:normal|gaussian)s?"):
            vector = self.entry.kind == "vector" or "vector" in self.words
            law, of_entries = r"\mathcal{N}(0, 1)", of_entries or vector
        elif self.take("rademacher|random signs"):
            law = r"\mathrm{Rademacher}"
        elif found := self.take(rf"({_LAW})(?:ly)?(?: distributed)?(?: on| over| in)? ?(⟦p\d+⟧)"):
            law = f"{_LAWS[found[1]]}({self.value(found[2])[1:-1]})"
        elif found := re.search(rf"\b({_LAW})", self.words):
            law = self._law_in_words(found[1])
        if law is None or (of_entries and not re.search("iid|independent|standard", self.original)):
            self.words += " gaussian" * (law is not None)
            return
        self.take("iid|independent(?:ly)?")
        while self.take(rf"distributed(?: as)?|distribution|drawn|sampled|random|{_LAW}|entries"):
            pass
        if self.name.is_member and not re.search(
            "iid|independent|sample", self.telling.sentence.words
        ):
            self.telling.doubt([self.name])
        self.telling.law(self.name, law, self.place)

    def _law_in_words(self, which: str) -> str | None:
        if which in ("normal", "gaussian"):
            if not (re.search(_MEAN, self.words) and re.search(_SPREAD, self.words)):
                return None
            return rf"\mathcal{{N}}({self._mean()}, {self._spread()})"
        kinds = "parameters?|probability|rate" + "|mean" * (which in ("bernoulli", "poisson"))
        found = self.take(rf"(?:success )?(?:{kinds}) ({VALUE})(?: and ({VALUE}))?")
        values = [self.value(mark) for mark in found.groups() if mark] if found else []
        return f"{_LAWS[which]}({', '.join(values)})" if values else None

    def _mean(self) -> str | None:
        found = self.take(_MEAN)
        return found and self.value(found[1] or found[2])

    def _spread(self) -> str | None:
        found = self.take(_SPREAD)
        if found is None or found[3]:
            return found and ("1" if "unit" in found[3] else "I")
        value = self.value(found[2])
        return f"({value})^2" if "deviation" in found[1] else value

    def _moments(self) -> None:
        """Randomness without a named law."""
        entry, words = self.entry, self.words
        said = re.search(r"\b(?:iid|random|independent(?! of)(?<!linearly independent))\b", words)
        moments = re.search(
            rf"\b(?:with|has|have|having) .*(?:{_MEAN}|{_SPREAD})|zero mean|mean zero", words
        )
        if entry.law is not None:
            self.take(r"independent of .*|independent|iid|random")
        if not (said or moments) or entry.law is not None or self.found.parameters:
            return
        iid = self.take(r"iid|(?<!linearly )independent(?! of)")
        part = self.take("entries|components|coordinates|elements|rows")
        if entry.definition is None:
            if iid and iid[0] == "iid" and (self.name.is_member or part):
                what = "" if not part else " rows" if part[0] == "rows" else " entries"
                entry.random = f"random, i.i.d.{what}"
            elif not entry.random:
                entry.random = "random"
            if iid and iid[0] != "iid" and (self.name.is_member or part):
                self._independent_members(bool(part))
        if iid and not self.name.is_member and not part:
            others = (
                self.together[: self.together.index(self.name)]
                if self.name in self.together
                else ()
            )
            self.state(*(rf"{other.text} \perp #" for other in others))
            self.words += " equal" * (iid[0] == "iid" or len(self.together) > 2)
        if found := self.take(r"independent of (⟦n\d+⟧)"):
            self.state(rf"# \perp {self.value(found[1])}")
        subject = "(#)_j" if part and part[0] != "rows" else "#"
        if (mean := self._mean()) is not None:
            self.state(rf"\mathbb{{E}}[{subject}] = {mean}")
        elif self.take("cent(?:e?red)"):
            self.state(rf"\mathbb{{E}}[{subject}] = 0")
        if (spread := self._spread()) is not None:
            self.state(rf"\operatorname{{Var}}({subject}) = {spread}")
        if found := self.take(r"(?:values |supported |bounded )?(?:in|on) (⟦p\d+⟧)"):
            self.state(rf"{subject} \in {self.value(found[1])}")

    def _independent_members(self, of_entries: bool) -> None:
        """Independence alone cannot be stated, and to take one law for all would pass too much."""
        self.entry.opaque = self.place

    def _properties(self) -> None:
        entry = self.entry
        if entry.kind == "function" or re.search(r"convex|concave|smooth|lipschitz", self.words):
            self._function()
            return
        if E.OPAQUE.search(self.words) and "matri" not in self.words and entry.space is None:
            return
        if found := self.take(rf"rank ({VALUE})"):
            self.telling.sizes(self.value(found[1]))
            self.state(rf"\operatorname{{rank}}(#) = {self.value(found[1])}")
        if entry.space and (sides := re.fullmatch(r".*?\^\{(.*) \\times (.*)\}", entry.space.text)):
            if self.take("full rank"):
                self.state(rf"\operatorname{{rank}}(#) = \min({sides[1]}, {sides[2]})")
        for pattern, kind, forms in _PROPERTIES:
            array = "vector" if kind == "vector" else "matrix"
            lettered = self.name.is_capital == (array == "matrix")
            if (
                entry.kind.replace("square", "matrix") == array or (not entry.kind and lettered)
            ) and self.take(pattern):
                self.state(*forms)
                if forms[:1] == [r"#^\top # = I"] and "orthogonal" in self.original:
                    kind = "square" if entry.space is None else kind
                entry.kind = kind if entry.kind != "square" else entry.kind
        if (
            self.name.is_capital
            and re.search(r"\bcovariances?\b|\bgram\b", self.words)
            and entry.is_free
        ):
            self.state(r"# \succeq 0") if entry.kind != "scalar" and "matri" in self.words else None
        if found := self.take(
            rf"(?:strictly )?({'|'.join(_SIGNS)})(?! integer| definite| semi| eigen| sing| diag)( entries)?"
        ):
            if entry.kind in ("matrix", "square") or "matri" in self.words:
                self.words += " positive"
            else:
                self.state(f"# {_SIGNS[found[1]]}")
                entry.kind = entry.kind or ("vector" if "vector" in self.words else "scalar")

    def _function(self) -> None:
        entry = self.entry
        entry.kind = entry.kind or "function"
        measured = rf"({VALUE})[- ](smooth|strongly convex|lipschitz)(?! (?:continuous )?grad)"
        while found := self.take(measured):
            self._constant(found[1], found[2].replace("lip", "Lip"))
        steady = r"lipschitz(?: continuous)?"
        if found := self.take(
            rf"({VALUE})[- ]{steady} gradients?|(?:{steady} gradients?|smooth) with \w+ ({VALUE})"
        ):
            self._constant(found[1] or found[2], "smooth")
        if found := self.take(rf"(strongly convex|{steady}) with \w+ ({VALUE})"):
            self._constant(found[2], "Lipschitz" if "lip" in found[1] else found[1])
        if re.search(r"strongly|strictly|log |quasi", self.words):
            return
        while found := self.take("convex|concave|increasing|decreasing"):
            self.state(rf"# \text{{ is {found[0]}}}")

    def _constant(self, mark: str, which: str) -> None:
        value = self.value(mark)
        for name in self.telling.sentence.mentioned(mark)[0].names:
            constant = self.knowledge.entry(name, self.place)
            if constant.definition and constant.section != self.knowledge.section:
                constant = self.knowledge.renew(name, self.place, cleanly=True)
            constant.kind, constant.introduced = constant.kind or "scalar", True
            if constant.is_free:
                self.state(f"{value} > 0")
        self.state(rf"# \text{{ is }} {value} \text{{-{which}}}")

    def _kind(self) -> None:
        entry = self.entry
        head = re.split(r"\b(?:of(?<!number of)|with|whose|on|in|for|that|which)\b", self.words)[0]
        kind = next((kind for kind, nouns in _NOUNS if nouns.search(head)), "")
        if kind == "natural" and entry.definition is None and not self.name.is_member:
            if not re.search(r"\bof ⟦", self.words) and entry.space is None:
                self.telling.sizes(self.name.text)
                self.take("(?:positive )?integers?")
        elif kind != "natural" and not entry.kind:
            entry.kind = kind or ("scalar" if re.search(r"\breal\b", head) else "")
        if re.search(r"\b(?:reals?|matri\w+)\b", head) and self.telling.mood is Mood.ANY:
            entry.unconstrained = True

    def _is_determined(self, head: str) -> bool:
        """Whether a noun such as "residual" ties the symbol to others."""
        bare = self.entry.space is None and not self.entry.kind
        tied = bare or bool(re.search(r"\bof\b", self.words))
        return bool(E.DETERMINED.search(head) or (tied and E.OFTEN_DETERMINED.search(head)))

    def _rest(self) -> None:
        entry, telling, words = self.entry, self.telling, self.words
        supposed = telling.mood in (Mood.ASSUME, Mood.IF)
        if entry.definition is not None:
            if supposed and E.RESTRICTS.search(words) and not telling.is_new(entry):
                telling.doubt([self.name])
            elif re.search(r"svd|decomposition", words) and "ortho" not in telling.sentence.words:
                telling.doubt([n for n in entry.definition.names if n.is_capital])
            return
        if entry.kind == "natural" and not re.search(r"\b(?:even|odd|rank of|large)\b", words):
            return
        head = re.split(r"\b(?:of|with|on|in|from|for)\b", words)[0]
        if E.OPAQUE.search(head) and not entry.kind and not entry.law and not entry.random:
            entry.opaque = self.place
        related = re.sub(r"(?<!of )⟦r\d+⟧", "", words)
        others = [n for m in telling.sentence.mentioned(related) for n in names_in(m.tokens)]
        others = [n for n in others if not (e := self.knowledge.find(n)) or e.kind != "natural"]
        others = [name for name in others if name.text not in INDICES]
        adjectives = re.search(
            r"(?:^|; )(?:be|is|are|has|have) (?!.*\b(?:an?|the|our|its)\b)(.*)", words
        )
        strange = (
            supposed and adjectives and re.search(r"[a-z]{2}", E.HARMLESS.sub("", adjectives[1]))
        )
        if E.RESTRICTS.search(words) or strange:
            telling.doubt([self.name])
        elif self._is_determined(head) and not E.GIVEN.search(words) and not entry.law:
            if (
                not entry.random
                and not re.search(r"(?:^|; )(?:be |is )?an? ", words)
                and not entry.used
            ):
                entry.described = self.place
        elif others and not entry.law and not entry.random:
            telling.doubt([self.name], others)


def _operator(words: str) -> str:
    return r"\operatorname{eig}" if words == "eigenvalue" else r"\operatorname{sv}"


def _own_share(words: str, name: Name, together: Sequence[Name]) -> str:
    """Of "the largest and smallest ...", the part that is about one of two names."""
    item = r"(largest|smallest|maximum|minimum|⟦[sl]\d+⟧)"
    pair = re.search(rf"{item} and (?:the )?{item}", words)
    if pair and len(together) == 2 and name in together:
        return words[: pair.start()] + pair[together.index(name) + 1] + words[pair.end() :]
    return "equal" if "respectively" in words else words
