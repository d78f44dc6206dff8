"""What the words that describe a name say about it: "a symmetric n × n matrix with ...".

Each rule takes its words out. What is left decides whether the description was understood.
"""

from __future__ import annotations

import re

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.conventions import link_to_matrix
from theorycheck.documents.prose.english import VALUE, Mood
from theorycheck.documents.prose.formulas import INDICES, ORDERS, Mention, Name, Target, names_in
from theorycheck.documents.prose.knowledge import Entry, Kind
from theorycheck.documents.prose.laws import LAW, named_law
from theorycheck.documents.prose.meanings import meaning, parts
from theorycheck.documents.prose.moments import moments
from theorycheck.documents.prose.phrases import Expression, Phrase
from theorycheck.documents.prose.properties import properties
from theorycheck.documents.prose.telling import Telling
from theorycheck.latex.groups import split
from theorycheck.latex.respelling import written

_NOUNS: list[tuple[Kind, re.Pattern[str]]] = [
    ("function", E.words("(?<!value )functions?")),
    ("matrix", E.words("matrix|matrices")),
    ("vector", E.words("vectors?")),
    (
        "natural",
        E.words("positive integers?|natural numbers?|number of|sample size|dimension"),
    ),
    (
        "scalar",
        E.words("scalars?|constants?|numbers?|integers?|reals|step ?size|learning rate"),
    ),
]
_ROLE = re.compile(
    rf"(?:(?:be|is|denotes?) )?(?:{E.DETERMINER} )?((?:[a-z]+ ){{0,2}}[a-z]+) *(?:[;,]| with |$)"
)
_COMPLEX = E.words(
    r"complex(?= (?:valued|numbers?|scalars?|vectors?|matri|gaussian|normal|random)| *(?:[,;]|$))"
    r"|quaternions?|phasors?|imaginary"
)
_OF_THE_DATA = E.words(r"data (?:dependent|driven)|depend(?:s|ing) on the (?:data|sample)")
_WEIGHTS = E.words(
    r"(?:recurrent|hidden|layer|network) weights|weights of (?:[a-z]+ ){1,3}(?:layer|network|rnn)"
)


def describe_expression(telling: Telling, mention: Mention, words: str) -> str:
    """The words that are left."""
    phrase = Expression(telling, mention, words)
    if not E.NEGATION.search(words) and not re.search("convex|concave|smooth|lipschitz", words):
        properties(phrase)
    if telling.mood in (Mood.ASSUME, Mood.IF) and E.RESTRICTS.search(phrase.words):
        telling.doubt(names_in(mention.tokens), soft=not E.PINS.search(phrase.words))
    return phrase.words


class Description(Phrase):
    is_a_topic = False
    """Whether a pronoun in the next sentence may mean this name."""

    def apply(self) -> None:
        telling, name = self.telling, self.name
        known = self.knowledge.find(name)
        if name.text == "i" and self.words.count(";") == 1:
            self._of_each()
        is_identity = name.letter == "I" and not re.search("indicator|bernoulli", self.words)
        if name.text in ("i", "j", "I") or is_identity or (known and known.directives):
            return
        if name.text == "k" and re.fullmatch(r"(?:each |every |any )?(?:class|set) ", self.words):
            return
        quantified = telling.mood is Mood.ANY or re.search(r"\b(?:let|fix|given) $", telling.before)
        if not self.words.strip() and not (
            quantified and (self.mention.signs or telling.mood is Mood.ANY)
        ):
            return
        if known is None and name.is_matrix_entry and name.letter != r"\delta":
            if not link_to_matrix(name, self.knowledge):
                whole = self.knowledge.entry(Name(name.stem), self.place)
                whole.kind, whole.introduced = "matrix", True
            known = self.knowledge.find(name)
        if known is not None and known.name.key != name.key and not self._stands_apart(known):
            if re.search(rf"{E.RESTRICTS.pattern}|iid|independent", self.words):
                self._of_entries(known)
            return
        if known and (telling.mood is Mood.ANY or E.UNCONSTRAINED.search(self.words)):
            self.knowledge.generalise(known)
        if known and self._redeclares():
            telling.declared(name, self.place)
        self._denials()
        self._beyond_a_real_constant()
        self._role()
        self._shape()
        parts(self)
        meaning(self)
        named_law(self)
        moments(self)
        properties(self)
        self._kind()
        self._rest()
        self.entry.introduced |= bool(quantified) or telling.mood is not Mood.SO
        self.is_a_topic = self.entry.kind != "natural"

    def set_aside(self, words: str) -> None:
        """Words that the rules were not shown, and that may still restrict the symbol."""
        entry = self.knowledge.find(self.name)
        if (
            entry is not None
            and not self.knowledge.is_determined(entry)
            and entry.kind != "natural"
        ):
            self.telling.doubt([self.name], soft=not E.PINS.search(words))
            self._keep_random(entry, words)
            entry.opaque = self.place if _COMPLEX.search(words) else entry.opaque

    def _keep_random(self, entry: Entry, words: str) -> None:
        """Taken as a constant, the symbol would make its means and variances come out wrong."""
        if entry.law is None and re.search(
            rf"⟦l|\b(?:{LAW})(?:ly)?\b(?! equa| func| kern| to )", words
        ):
            entry.random = entry.random or "random"

    def _of_each(self) -> None:
        """For "study i has variance v_i", which speaks of the one family that is random."""
        families = [
            e.name for e in self.knowledge.entries.values() if e.name.is_member and e.random
        ]
        if len(families) == 1:
            self.name = families[0]
            moments(self)

    def _role(self) -> None:
        if not self.entry.role and (found := _ROLE.match(self.words)):
            self.entry.role = found[1]

    def _stands_apart(self, array: Entry) -> bool:
        """Whether `x_1` is being introduced, and is not an entry or a member of something known."""
        if re.search(r"\bscalar\b", self.words.partition(";")[0]) and not self.name.is_member:
            return True
        if self.name.is_matrix_entry and array.kind in ("matrix", "square"):
            return False
        if array.name.is_member or re.search(r"\b(?:entr|elem|compon|coord|iid|indep)", self.words):
            return False
        return (
            array.kind not in ("vector", "matrix")
            or not self.name.is_member
            or "row" in self.words
            or "column" in self.words
        )

    def _of_entries(self, array: Entry) -> None:
        if array.is_alias:
            return
        if array.name.is_member or array.definition is not None:
            self.telling.doubt([array.name])
            return
        words = f"has entries that {self.words}"
        Description(self.telling, Target(array.name), self.mention, words, ()).apply()

    def _redeclares(self) -> bool:
        said = re.search(
            r"(?:^|; )(?:be|is|are|denotes?|for the) |^(?:an?|any|every|all) ", self.words
        )
        anew = self.telling.mood in (Mood.LET, Mood.ANY) and not self.mention.signs
        opening = re.search(r"\b(?:let|fix|consider|given|take|for|write)\b", self.telling.before)
        return bool(said and anew and opening and not self.found.parameters)

    def _denials(self) -> None:
        self.entry.unconstrained |= bool(E.UNCONSTRAINED.search(self.words))
        denial = (
            r"(?:not(?! all| exceed)(?: necessarily| assumed)?|need not|possibly|no longer|may)"
            r"(?: to)?(?: be)?"
        )
        while self.take(rf"{denial}(?: (?!matri|vector)[a-z]+){{1,3}}|nonsymmetric|nonsquare"):
            self.entry.unconstrained = True
        either = re.sub(
            rf"(?:either |equal to )?{E.QUANTITY} or {E.QUANTITY}|or equal", "", self.words
        )
        if re.search(r"\b(?:either|or)\b", either) and E.RESTRICTS.search(either):
            # What is said before an aside with alternatives still stands.
            start, bracket, _ = self.words.partition("(")
            self.words = start if bracket and not re.search(r"\bor\b", start) else "equal"

    def _beyond_a_real_constant(self) -> None:
        """Taken for one, the symbol would let too much pass."""
        entry = self.entry
        if entry.definition is not None:
            return
        if _COMPLEX.search(self.words):
            entry.opaque = self.place
        elif _OF_THE_DATA.search(self.words) and not entry.law:
            entry.random = entry.random or "random"
        elif self.name.is_capital and not self.name.lower and _WEIGHTS.search(self.words):
            entry.kind = entry.kind or "matrix"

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
            rf"({VALUE})[- ](?:dimensional|vectors?)|of (?:length|dimension) ({VALUE})"
            rf"|(?:with|has|have) ({VALUE}) (?:entries|components|coordinates|elements)"
        ):
            size = (
                [self.value(next(filter(None, found.groups())))]
                if "matri" not in self.words
                else None
            )
        elif "matri" in self.words and (found := self.take(r"of (?:order|size) (⟦n\d+⟧)")):
            size = [self.value(found[1])] * 2
        elif found := self.take(r"(?:in|of) (⟦v\d+⟧)"):
            upper = re.fullmatch(r"\S+?(?:\^\{?(.*?)\}?)?", self.value(found[1]))
            size = upper[1].split(r" \times ") if upper and upper[1] else []
        if size is not None and self.entry.definition is None and "function" not in self.words:
            self.telling.shape(self.name, size, self.place)

    def _kind(self) -> None:
        entry = self.entry
        words = self.original if "positive integer" in self.original else self.words
        head = re.split(r"\b(?:of(?<!number of)|with|whose|on|in|for|that|which)\b", words)[0]
        kind: Kind = next((kind for kind, nouns in _NOUNS if nouns.search(head)), "")
        drawn = entry.law or entry.random
        if kind == "natural" and entry.definition is None and not drawn and not self.name.is_member:
            if not re.search(r"\bof ⟦", self.words) and entry.space is None:
                self.telling.sizes(self.name.text)
                self.take("integers?")
        elif kind != "natural" and not entry.kind:
            entry.kind = "scalar" if not kind and re.search(r"\breal\b", head) else kind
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
        # An aside after a property that was understood most likely spells that property out.
        start, _, _ = words.partition("(")
        words = start if start.rstrip(" ,").endswith("~") else words
        pinned = bool(E.PINS.search(words))
        if self.knowledge.is_determined(entry):
            if supposed and not telling.is_new(entry) and E.RESTRICTS.search(words):
                telling.doubt([self.name], soft=not pinned)
            elif entry.definition and re.search(r"svd|decomposition", words):
                factors = [name for name in entry.definition.names if name.is_capital]
                if "ortho" not in telling.sentence.words:
                    telling.doubt(factors)
            return
        if entry.kind == "natural" and not re.search(r"\b(?:even|odd|rank of|enough)\b", words):
            return
        if entry.law and not (supposed or telling.is_new(entry) or telling.mood is Mood.LET):
            return
        sources = map(
            self.knowledge.find, self._related() if "function of" in self.original else ()
        )
        if entry.law is None and any(e and (e.law or e.random) for e in sources):
            entry.random, entry.kind = "random", ""
        if "⟦l" in words and not self.names_something_opaque and "that of" not in words:
            self._keep_random(entry, words)
        head = re.split(r"\b(?:of|with|on|in|from|for)\b", words)[0]
        fixed = not entry.law and not entry.random
        if self.names_something_opaque and not entry.kind and fixed:
            entry.opaque = self.place
        if fixed and self._is_determined(head) and not E.GIVEN.search(words):
            indefinite = re.search(r"(?:^|; )(?:be |is )?an? ", words)
            bounded = set(self.mention.signs) & ORDERS
            entry.described = entry.described if indefinite or entry.used or bounded else self.place
        coded = fixed and entry.space is None and "~" not in words and E.CODED.search(head)
        entry.is_coded |= bool(E.CODED.search(head))
        special = (E.SPECIAL_MATRIX.search(words) and not self.has_stated) or self._is_strange()
        if coded or special or E.RESTRICTS.search(words):
            telling.doubt([self.name], soft=not pinned)
        elif fixed and not entry.described and (others := self._related()):
            telling.doubt([self.name], others, soft=True)

    def _is_strange(self) -> bool:
        """Whether it says "is ..." with unknown words that are not a noun phrase."""
        found = re.search(
            r"(?:^|; )(?:be|is|are|has|have) (?!(?:an?|the|our|its|their)\b)(.*)", self.words
        )
        if found is None or self.found.form != "#" or re.match(r" *~|defined|any ", found[1]):
            return False
        unknown = re.findall(r"\b[a-z]{2,}\b", E.HARMLESS.sub("", found[1].partition(" with ")[0]))
        return any(not word.endswith("s") for word in unknown[-1:]) or "those" in unknown

    def _related(self) -> list[Name]:
        """The other symbols that the description speaks of."""
        mentions = self.telling.sentence.mentioned(re.sub(r"(?<!of )⟦[rt]\d+⟧", "", self.words))
        names = (name for mention in mentions for name in names_in(mention.tokens))
        return [n for n in names if n.text not in INDICES and not self.knowledge.is_size(n)]
