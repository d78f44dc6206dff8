"""Which words of a description bear on the symbol itself.

In "the square of a standard normal" or "a matrix whose square is symmetric", the property belongs
to something else, and in "nearly orthogonal" it is not had at all. The rules see a part of a
description only if it has a form in which they cannot be misled so.
"""

from __future__ import annotations

import re

from theorycheck.documents.prose import english as E
from theorycheck.documents.prose.laws import LAW

_PART = "entry|entries|elements?|components?|coordinates?|rows?|columns?|diagonal|weights|squares"
_MEASURE = (
    "means?|expectations?|expected value|variances?|covariances?|standard deviations?|correlation"
    "|rank|length|size|order|dimensions?|norm|rates?|scale|shape|parameters?|probability|trials"
)
_KNOWN = E.words(
    rf"""{E.HARMLESS.pattern}|{E.RESTRICTS.pattern}|{_PART}|{_MEASURE}|(?:{LAW})(?:ly|s)?|iid
    |psd|spd|pd|otherwise|smallest|largest|eigenvalue
    |independent(?:ly)?|identically|linearly|full|standard|rademacher|signs?|chi|squared?|degrees
    |freedom|distribution|law|common|same|own|true|success|identity|nonsingular|skew|antisymmetric
    |strongly|gradients?|modulus|singular|values|eigenvalues|nonneg|than|no|not|does|do|never|or
    |either|equals?|above|below|at|most|least|bigger|more|half|two|three|sums?|summing|add|adding
    |up|lying|contained|within|interval|different|assumed?|taken|having|taking|takes|follows?|by
    |whose|coefficient|zeros|euclidean|respectively|they|noise|bivariate|multivariate|i|j|k|th"""
)
_MODIFIER = re.compile(
    r"\b(?!strictly|mutually|jointly|linearly|identically|independently|normally|uniformly|strongly"
    r"|exponentially|continuously|possibly|necessarily|only|simply|respectively)[a-z]+ly\b"
    r"|\b(?:log|block|truncated|inflated|folded|shifted|inverse|half|almost|quasi|sub|complex|often"
    r"|sometimes|negative(?= binomial)|skew(?= normal))(?= [a-z])"
)
_QUALIFIED = re.compile(
    r"\b(?:up to(?! one| 1| ⟦| zero)|given ⟦|(?<=independent )given|conditional on"
    r"|in (?:most|some|many)|under the"
    r"|in the ⟦\w+⟧[ -]norm|in (?:the )?[a-z ]*sense)|⟦l\d+⟧ with probability"
)
_ANOTHER_THING = re.compile(
    r"\b(?:(?<!vector )(?<!matrix )(?<!sample )(?<!sequence )(?<!independent )of|similar to)"
    rf"(?= (?!(?:the same |full |unit |common |zero |column |row )*(?:{_MEASURE})\b|freedom)[a-z])"
)
_CLAUSE = re.compile(r"\b(?=(?:with|whose|has|have|having) )|(?<=; )")
_OWN = re.compile(rf"whose (?:[a-z]+ )?(?:{_PART}|{_MEASURE}|eigenvalues|spectrum|⟦)")
_OF_A_MEASURE = re.compile(
    rf"\b(?:positive|negative|nonnegative|nonzero) (?:{_MEASURE})\b(?!(?: matrix)? ⟦| vec)"
)


def sorted_by_bearing(words: str) -> tuple[str, str]:
    """The words for the rules, and the others."""
    before, _, after = words.rpartition("; ")
    cut = _ANOTHER_THING.search(after)
    if cut and not re.search(
        rf"\b(?:{_PART}|(?:min|max)imiz\w+|values?|eigen\w+) $", after[: cut.start()]
    ):
        resumed = re.search(
            r",? (?:and|which) (?:is|are|be)\b|, assumed|, ⟦l|$", after[cut.start() :]
        )
        assert resumed
        end = cut.start() + resumed.start()
        kept, others = sorted_by_bearing(f"{before}; {after[: cut.start()]}{after[end:]}")
        return kept.removeprefix("; "), f"{others} {after[cut.start() : end]}"
    clauses = [clause for clause in _CLAUSE.split(words) if clause]
    unsafe = [k for k, clause in enumerate(clauses) if _misleads(clause)]
    if any(_QUALIFIED.search(clause) for clause in clauses):
        unsafe = list(range(len(clauses)))
    kept = "".join(_bare(clause) if k in unsafe else clause for k, clause in enumerate(clauses))
    return kept, " ".join(clauses[k] for k in unsafe)


def _misleads(clause: str) -> bool:
    if not re.search(rf"{E.RESTRICTS.pattern}|{LAW}|independent|iid", clause):
        return False
    own = re.split(r"[,(]", clause)[0]
    if _is_modified(clause):
        return True
    if clause.startswith("whose ") and not _OWN.match(clause):
        return True
    if not re.match(r"with|has|have|having", clause):
        return False
    if _OF_A_MEASURE.search(clause):
        return True
    # A word such as "keep" may stand before "probability q".
    plain = re.sub(
        rf"[a-z]+ (?=(?:{_MEASURE}) ⟦)", "", re.split(r" and (?=[a-z]+ [a-z]+s\b)", own)[0]
    )
    words = re.findall(r"(?<!⟦)\b[a-z]+\b", plain)
    return not all(map(_KNOWN.fullmatch, words))


def _is_modified(clause: str) -> bool:
    """Whether a word such as "nearly" or "log" stands right before a property or a law."""
    property_ = re.compile(rf" (?:{E.RESTRICTS.pattern}|{LAW}|independent|iid|standard|⟦l)")
    return any(property_.match(clause, found.end()) for found in _MODIFIER.finditer(clause))


def _bare(clause: str) -> str:
    """Its shape and its kind, which hold whatever the rest means."""
    if re.match(r"with|whose|has|have|having", clause):
        return ""
    kept = re.findall(r"⟦s\d+⟧|\b(?:be|is|an?|random|matrix|vector|function)\b|; $", clause)
    return " ".join(kept) + " " * (not clause.endswith("; "))
