"""The English that the rules know: how a clause is meant, and which words carry mathematics."""

from __future__ import annotations

import re
from bisect import bisect_left
from enum import Enum
from functools import lru_cache

NAME = r"⟦[nr]\d+⟧"
VALUE = r"⟦[nre]\d+⟧"
NUMBERS = {
    "one half": r"\frac{1}{2}",
    "a half": r"\frac{1}{2}",
    "zero": "0",
    "one": "1",
    "two": "2",
}
QUANTITY = rf"(?:{VALUE}|(?<![\w⟦])(?:-?\d+(?:\.\d+)?(?![\w%])|(?:{'|'.join(NUMBERS)})\b))"
DETERMINER = r"(?:an?|the|any|some|each|every|all|our|its|their|another|two|three|this|these)"


def words(alternatives: str) -> re.Pattern[str]:
    """Any of these patterns, as whole words. Line breaks between them do not count."""
    return re.compile(r"(?<![a-z])(?:" + re.sub(r"\n\s*", "", alternatives) + r")(?![a-z])")


class Mood(Enum):
    PLAIN = "states"
    LET = "introduces"
    ANY = "quantifies"
    ASSUME = "assumes"
    IF = "holds for one argument"
    SO = "concludes, or recalls"


_CUES = {
    Mood.ASSUME: r"assum(?:e|es|ed|ing|ptions?)|suppos(?:e|ing)|such that|satisfying|subject to"
    r"|require|impose",
    Mood.ANY: r"for (?:all|any|every|each|arbitrary)|given any",
    Mood.IF: r"if|when|whenever|provided|as long as|in (?:the )?(?:special )?case|at(?= ⟦r)"
    r"|case(?= (?:\d|[ivabc]{1,3})\b)"
    r"|for(?= ⟦[rt]| an? | (?:non)?(?:positive|negative|zero) ⟦n| ⟦n\d+⟧ between)"
    r"|(?:sett|tak|choos|pick|plugg|substitut|putt|lett)ing|substitute",
    Mood.SO: r"then|so|hence|thus|therefore|since|because|as(?= ⟦[nr]\d+⟧ (?:is|are|has)| ⟦t)|using"
    r"|used?|gives?|yields?|implies|note|notice|observe|show|shows|prove|verify|check|get|obtain"
    r"|we have|follows|find|which|whence|consequently|ie|eg|see|know|fact|claim|whether"
    r"|conclude|becomes?|unless|otherwise|(?<![a-z] )by(?! ⟦)|(?<=and )by(?! ⟦)"
    r"|(?:(?<=this )|(?<=that )|(?<=it )|(?<=⟧ ))means",
    Mood.LET: r"let|let's|defin(?:e|ed|ing)|denot(?:e|ing)|writ(?:e|ing)|put|set(?= ⟦)|choose|pick"
    r"|call|fix|consider|take|given|introduce|throughout|here|where|with|for some|recall",
}
_CUE = words("|".join(f"(?P<{mood.name}>{cue})" for mood, cue in _CUES.items()))


def mood_at(text: str, position: int) -> Mood:
    """By the last cue before this point, outside any brackets that have closed."""
    closed = re.sub(r"\([^()]*\)", lambda match: " " * len(match[0]), text[:position])
    starts, moods = _moods(closed + text[position:])
    return moods[bisect_left(starts, position)]


@lru_cache(maxsize=64)
def _moods(text: str) -> tuple[list[int], list[Mood]]:
    """Where each cue starts, and the mood before it and after the last."""
    starts, moods = list[int](), [Mood.PLAIN]
    for cue in _CUE.finditer(text):
        mood = moods[-1]
        inherits = cue[0] in ("with", "where", "such that", "satisfying") and mood is Mood.IF
        inherits |= cue[0] in ("with", "by") and mood in (Mood.ASSUME, Mood.ANY, Mood.LET)
        inherits |= cue[0] in ("throughout", "here", "given") and mood is Mood.ASSUME
        inherits |= cue[0] == "ie" and mood in (Mood.IF, Mood.ASSUME)
        # "Suppose the step is too large, so that ..." only spells the assumption out.
        is_worded = mood is Mood.ASSUME and "⟦" not in text[starts[-1] : cue.start()]
        inherits |= is_worded and text.startswith("so that ⟦", cue.start())
        inherits |= cue.lastgroup == "ANY" and mood is Mood.IF
        starts.append(cue.start())
        moods.append(mood if inherits else Mood[cue.lastgroup or ""])
    return starts, moods


CONTINUES = words(
    """then|hence|thus|so|therefore|in (?:this|that) case|in particular|consequently|which|and
    |it follows|this (?:gives|yields|implies|means|is)
    |that is|or|ie|equivalently
    |(?!turning|returning|going|moving)[a-z]+ing|we (?:get|obtain|find)|gives|yields
    |whose|where|here"""
)
TRAILS = words("where|with|for|if|when|whenever|provided|here|in which|as long as|assuming|and ⟦.*")
NEW_CLAUSE = words(
    r"so|then|hence|thus|therefore|which gives|and (?:if|for|when)|while|but|whereas"
)
FOR_NOW = words(
    r"for now|for the moment|temporarily|(?:in|for) this (?:sub)?(?:section|part|problem|example)"
)
FOR_GOOD = words("throughout|from (?:now|here) on|henceforth|in what follows|always|the rest")
AFRESH = words("now|instead|new|another|this time")
UNCONSTRAINED = words("arbitrary|unconstrained|general|generic|not necessarily|need not|possibly")
RELEASES = words(
    r"no longer|drop(?:ping)? the|without (?:assuming|the assumption|requiring)|in general"
    r"|not assume|relax(?:ing)?|not necessarily|need not|even (?:if|when)"
    r"|(?:can|may) be anything|(?:destroys|breaks) (?:the|its) (?:symmetry|definiteness)"
)
DISOWNS = words(
    r"""(?:we|but) (?:we )?(?:do not|don't|cannot|can't)(?=[ .]*$)|would be (?:\w+ )?to assume
    |wrongly|(?:previous|prior|earlier) work"""
)
"""A sentence in which the author reports a hypothesis, and does not make it."""
BY_CHANCE = words(r"^with probability(?! one,| 1)|with probability ⟦\w+⟧,? and an?")
"""One that tells what happens in some cases only."""
NEGATION = words(
    r"not|never|cannot|no longer|neither|nor|without|fails?|\w+n't|either|or|than|nobody"
)

PINS = words(
    r"""cent(?:e?red)|standardized|normalized|whitened|scaled|subtracted|orthogonal|orthonormal
    |unitary|isotropic|stochastic|triangular|diagonal|symmetric|(?:semi)?definite|singular(?! val)
    |idempotent|projection|projector
    |unit(?= (?:norm|len|var|vec|sph|ball|int|circ|diag|mean|sum|trace|scale|mass|vol|~)| *;)
    |(?<! a )(?<!each )(?<!hidden )unit$
    |(?<!all )zero|vanish\w+|sums? to|adds? up|simplex
    |(?:un)?correlated|jointly|gaussian|normal(?:ly)?(?! equa)|uniform(?:ly)?
    |⟦l\d+⟧|distributed|drawn|sampled|(?<!not all )equal
    |same size|binary|one hot|commut\w+|satisf\w+|solves?|chosen|unbiased|homoscedastic|ones|span\w*
    |null|perpendicular|parallel|proportional|permutation|rotation|balanced|exchangeable|copy
    |copies|conjugate|basis(?! func)|constraints?|eigenve\w+|eigenbasis
    |(?:less|smaller|larger) by"""
)
"""Words that may tie a symbol down by an equation."""
RANGES = words(
    r"""sorted|ordered|(?:non)?(?:in|de)creasing|monotone|sparse|bounded|invertible|rank|convex
    |concave|smooth|lipschitz|subgaussian|subexponential|small|large|enough|sufficiently|close|near
    |at (?:most|least)|less|greater|smaller|larger|exceeds?|(?:strictly )?between|distinct|nonzero
    |not all|(?:non)?positive|(?:non)?negative|integers?|whole|even|odd|separable|range|feasible
    |belongs?|lies?|contains?|supported|stationary|maximal|minimal|eigenvalues?|spectrum"""
)
"""Words that may only confine it to a region."""
RESTRICTS = re.compile(f"(?:{PINS.pattern}|{RANGES.pattern})")
ABOUT_THE_DATA = words(
    r"cent(?:e?red)|standardiz\w+|normalized?|whiten\w*|orthonormal|sorted"
    r"|(?<!slope and )intercept(?! ⟦| +and)"
    r"|zero mean|mean zero|unit (?:norm|length|variance)|without loss of generality|wlog|one[- ]hot"
)
IN_PASSING = words(
    "usually|often|typically|sometimes|some (?:books|authors|people)|^it is|^this is|terms? have"
)
CONNECTIVES = words(
    r"""let|then|so|hence|thus|therefore|since|because|if|when|assume|suppose|define|denotes?|write
    |put|take|fix|consider|by|gives?|yields?|get|obtain|follows|show|note|recall|such|set|setting
    |gradient|zero|holds|proof|lemma|theorem|claim|equals?|sides?|ie|finally|similarly|indeed"""
)
DETERMINED = words(
    r"""(?:sample|empirical|posterior|conditional|marginal|updated|pooled) \w+|average|residuals?
    |gradients?|hessian|jacobian|derivative|estimat(?:e|es|or|ors)|mle|solution|optim\w+|best
    |m(?:in|ax)imi?\w+|inverse|root|fitted|predicted|sum|norm|distance|condition number|leverages?
    |softmax|largest|smallest|top|leading|corresponding|associated|resulting|difference|product
    |angle|hat matrix|approximation|truncat\w+|indicator|remainder|centroid|limit"""
)
OFTEN_DETERMINED = words(
    r"""predict\w+|loss|risk|objective|total|score|logits?|iterates?|rows?|columns?|entry|entries
    |components?|coordinates?|elements?|ratio|fraction|proportion|margin|factor|error|bias|point"""
)
GIVEN = words("known|given|fixed|arbitrary|observed|true|any|unknown|initial|starting|prior")
OPAQUE = words(
    r"density|densities|pdf|pmf|cdf|measures?|distributions?(?! ⟦l)|kernel(?! matrix)|events?|sets?"
    r"|subsets?|(?:sub)?spaces?|class|algorithm|graph|operator|likelihood|filtration|entropy"
)
HARMLESS = words(
    r"""an?|the|and|that|is|are|be|has|have|of|with|in|its|our|we|it|also|both|all|each|every|for
    |still|again|now|as|before|above|below|usual|throughout|here|some|any|real|valued|fixed|known
    |unknown|given|deterministic|nonrandom|arbitrary|constants?|numbers?|scalars?|vectors?|matrix
    |matrices|columns?|finite|(?:twice |continuously )?differentiable|continuous|functions?|to
    |variables?|parameters?|mutually|strictly|unconstrained|ref|simplicity|moreover|further(?:more)?
    |addition(?:ally)?|this|section|from|on|first|next|only|moments?|second|exists?|where|which
    |observations?|samples?|data|points?|there|other|one|another|too|well|defined|integrable
    |random|treated|regarded|taken|assumed|held"""
)
HEDGES = words(
    r"""with (?:high )?probability (?:at least|⟦|one(?! half)|1)
    |high probability|approximat\w+|roughly
    |asymptotic\w*|in the limit|(?:large|small) enough|sufficiently|for (?:large|small)
    |up to(?= (?:an?|some|the|constants?|terms?|log\w*|lower|higher|scal\w+|sign|⟦e))
    |to (?:first|second) order|(?:ignor|neglect|omitt)ing(?! rounding| integ)
    |(?:dropp|discard)ing (?:\w+ ){0,3}(?:terms?|constants?)
    |there (?:exists?|(?:is an?|are)(?= (?:[a-z]+ ){0,2}⟦))|tempt\w+|wrong(?:ly|(?! [a-z]{3}))|false
    |incorrect\w*|naively|common (?:mistake|error)|not (?:true|hold|the case)
    |we (?:want|need|would like|wish|seek|hope)(?=(?: [^ ,:]+){0,5}[ ,:]*$)
    |on (?:the|this|that) event|in (?:one|two) dimensions?|equality
    |suffices|(?<!you )(?<!one )(?:must|should)(?=(?: [a-z]+){0,3}[ :]*$)
    |conditional(?:ly)? on|conditioned|leading order
    |under (?:the|this|these|that|assumption)|constant terms?|additive constant|otherwise"""
)
SPECIALISES = words(
    r"""(?:minimiz|maximiz|optimiz|tun|balanc|send)ing|(?:go|goes|tends?) to|infinity|equilibrium
    |at (?:the|an?|this|that) (?:\w+ )?(?:optimum|minimum|maximum|solution|minimizer|convergence)
    |unless|special case|steady state|fixed point
    |^after [a-z]+ing(?<!simplifying)(?<!expanding)(?<!rearranging)
    |by (?:orthogonality|assumption|construction|hypothesis|stationarity|optimality)
    |^for (?:the|our) (?:[a-z]+ )*(?:problem|example|case|model|setting|data)\b
    |^(?:for|in|with) (?:an?|this|that|such) [a-z ,]*$(?<!way)(?<!one,)"""
)
"""A lead that picks particular values of the symbols, and does not say which."""
CODED = words("labels?|indicators?|signs?|class(?:es)?|coded?|encod\\w+")
DEFINES = words(
    r"defin\w+|denot\w+|let|write(?! (?:this|it|the))|call\w*|put|introduc\w+|consider|take"
    r"|model\w*|instead|replac\w+|choose|set|study|known as|updates?|iterat\w+|rule|recursion"
)
DERIVES = words(
    r"""so|hence|thus|therefore|giv(?:es?|ing)|yield\w*|obtain\w*|get|gets|we have|find|follows
    |becomes?|equals?|simplif\w+|reduces?|rewrit\w+|written|expand\w*|satisfies|show\w*|prove|then
    |impl(?:y|ies)|leads?|substitut\w+|plugging|using|because|since|solving|rearrang\w+|also
    |equivalent\w*|combining|see|namely|identity|closed form|comput\w+|calculat\w+|arrive"""
)
ZEROES = words(
    r"(?:set|sett|equat|put|putt)\w* (?:[^.;]* )?(?:to|equal|with|=) (?:zero|0|⟦e\d+⟧)|first order"
    r"(?: \w+)? conditions?|(?<!distribution is )stationar\w+|critical points?"
    r"|normal equations?|optimality conditions?"
    r"|kkt|(?:gradient|derivative)s? (?:\w+ ){0,4}(?:vanish\w*|(?:is|be|equals?) zero)|foc"
    r"|score equations?|equat(?:e|ing)|balancing"
    r"|(?:vanishes|is zero) (?:at|when|for|if|iff)(?=[ :]*$)"
    r"|at (?:the|an?) (?:optimum|minimum|maximum)"
)
SUPPOSES = re.compile(
    r"(?:\b(?:assum\w+|suppos\w+|requir\w+|impos\w+|such that|subject to|satisfying|constraints?"
    r"|solutions? (?:of|to)|solves?|(?:look(?:ing)? for|seek) [^.]* that"
    r"|(?:defined|specified|determined) by the(?= [a-z ]*(?:equa|cond))"
    r"|by solving|root of|(?:to|must) (?:satisfy|verify|obey))\b"
    r"(?P<rest>[^,⟦]{0,50})"
    r"|\b(?:if|iff|whenever|when|provided|(?<!ic )(?<!the )(?<!two )means|condition(?: is)?)"
    r"(?: that)?)"
    r"(?:,? for (?:all|any|every|each|some) [^,]*,?)?[ :]*$"
)
REDEFINES = words(
    r"prefer|instead|averaged|averaging|rescal\w+|normaliz\w+|convention\w*|adding|penal\w+|regulariz\w+"
    r"|modif\w+|replac\w+|new|alternative|redefin\w+|weighted|generaliz\w+|changes?"
)

_ORDINARY = (
    "an?|the|any|some|all|every|two|its|our|another|real|valued|fixed|known|unknown|given|true|be"
    "|arbitrary|general|deterministic|random|constant|square|rectangular|column|row|data|design"
    "|model|measurement|observation|features?|weight|parameter|coefficient|input|output|response"
    "|target|label|gain|covariance|gram|kernel|mean|noise|error|state|test|query|for|are|is|same"
    "|second|initial|starting|bias|regression|regressor|covariate|dimensional|prior|observed|other"
)
SPECIAL_MATRIX = re.compile(rf"\b(?!(?:{_ORDINARY})\b)[a-z]+ matri(?:x|ces)\b")
"""Such as "transition matrix": a kind that may have properties of its own."""
