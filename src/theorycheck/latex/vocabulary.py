"""The commands and characters that are known, and the standard spelling of each."""

from __future__ import annotations

import unicodedata


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


GREEK = commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
OPERATOR_NAMES = commands(
    "log ln exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det max min sup "
    "inf lim arg argmin argmax Pr"
)
UNBOUNDED = r"\macroWithoutEnd"
"""What stands for a macro call that ran over a limit."""
BARE = "without a backslash"
"""The note on the token of an operator that was typed as plain letters."""
FONTS = commands("mathbf boldsymbol mathbb mathcal mathsf mathfrak mathscr mathtt")
ACCENTS = commands("hat bar tilde check dot ddot vec breve underline")
UPRIGHT = commands("mathrm operatorname")
TEXT = commands("text textrm textit textbf textsf texttt textnormal textup mbox hbox emph")
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\sf": r"\mathsf"}
SIZES = commands(
    "left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr "
    "bigm Bigm biggm Biggm"
)
INVISIBLE = commands(
    ", ; : ! > / displaystyle textstyle scriptstyle limits nolimits nonumber notag thinspace "
    "enspace medspace thickspace negthinspace allowbreak qedhere strut mathstrut hfill "
    "displaybreak small footnotesize normalsize large xspace protect relax nobreak centering "
    "scriptscriptstyle scriptsize tiny Large hline hfil negmedspace negthickspace boldmath "
    "nonscript qed noindent it"
) | {"\\ ", "\\\n", "\\\t", "~"}
INVISIBLE_WITH_ARGUMENT = commands(
    "label tag hspace vspace phantom hphantom vphantom color textcolor intertext shortintertext "
    "mspace cancelto footnote"
)
WRAPPERS = commands(
    "boxed mathop mathrel mathbin mathord mathopen mathclose mathinner smash lefteqn mathclap "
    "mathllap mathrlap mathit mathnormal cancel bcancel xcancel shoveleft shoveright "
    "red green blue orange purple gray"
)
"""Commands that only change the look of their argument. KaTeX defines the colours."""
END_MARKS = commands("square blacksquare Box checkmark")
TRANSPOSES = {r"\top", "T", r"\mathrm{T}", r"\mathsf{T}", r"\mathrm{t}"}

CHECKED_RELATIONS = commands("le ge ne preceq succeq prec succ sim lesssim gtrsim perp") | {
    "=",
    "<",
    ">",
}
RELATIONS = (
    CHECKED_RELATIONS
    | commands(
        "in notin to approx propto equiv simeq cong asymp ll gg subset subseteq supset supseteq "
        "leftarrow mapsto doteq nleq ngeq xrightarrow rightsquigarrow lessapprox gtrapprox"
    )
    | {":=", "=:"}
)
IMPLICATIONS = commands("implies impliedby iff")
OPERATIONS = commands("cdot times odot otimes pm mp circ") | {"+", "-", "/", "*"}
SEPARATORS = {",", ";", ":", "&", r"\\", r"\mid"}

_SYNONYMS = {
    r"\le": r"\leq \leqslant \leqq ≤ ⩽ <=",
    r"\ge": r"\geq \geqslant \geqq ≥ ⩾ >=",
    r"\ne": r"\neq ≠",
    "<": r"\lt",
    ">": r"\gt",
    r"\preceq": r"\preccurlyeq ⪯ ≼",
    r"\succeq": r"\succcurlyeq ⪰ ≽",
    r"\prec": "≺",
    r"\succ": "≻",
    r"\sim": "∼",
    r"\lesssim": "≲",
    r"\gtrsim": "≳",
    r"\approx": "≈",
    r"\perp": r"\bot ⊥ ⟂ ⫫",
    r"\in": "∈",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\downarrow": r"\searrow ↓",
    r"\uparrow": r"\nearrow ↑",
    r"\leftarrow": r"\gets ←",
    ":=": r"\coloneqq \coloneq \triangleq ≔ ≜",
    "=:": r"\eqqcolon",
    ":": r"\colon \vcentcolon",
    r"\implies": r"\Rightarrow \Longrightarrow \therefore ∴ ⇒ ⟹",
    r"\impliedby": r"\Leftarrow \Longleftarrow ⇐",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    "-": "− –",
    "*": r"\ast \star ∗ ⋆",
    "'": "′ ’",
    r"\cdot": "· ⋅",
    r"\times": "×",
    r"\odot": "⊙",
    r"\otimes": "⊗",
    r"\top": r"\intercal ⊤ ⊺",
    r"\dagger": "†",
    r"\infty": "∞",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\int": "∫",
    r"\nabla": "∇",
    r"\partial": "∂",
    r"\forall": "∀",
    r"\dots": r"\ldots \cdots \hdots \vdots \dotsc \dotsb \dotsm \dotso ... … ⋯",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\sqrt": "√",
    "/": r"\div ÷",
    "(": r"\lparen",
    ")": r"\rparen",
    r"\left": r"\mleft",
    r"\right": r"\mright",
    r"\setminus": r"\backslash \smallsetminus",
    r"\circ": "∘",
    r"\because": "∵",
    r"\binom": r"\dbinom \tbinom",
    r"\quad": r"\qquad",
    r"\\": r"\cr \newline",
    "|": r"\vert",
    r"\|": r"\Vert \parallel ‖ ∥",
    r"\mid": "∣",
    r"\langle": "⟨",
    r"\rangle": "⟩",
    r"\lfloor": "⌊",
    r"\rfloor": "⌋",
    r"\lceil": "⌈",
    r"\rceil": "⌉",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\lnot": r"\neg ¬",
    r"\land": r"\wedge ∧",
    r"\lor": r"\vee ∨",
    r"\hat": r"\widehat",
    r"\bar": r"\overline",
    r"\tilde": r"\widetilde",
    r"\boldsymbol": r"\bm \pmb \symbf \symbfit \mathbfit \bold",
    r"\mathrm": r"\mathup \symup",
    r"\mathbb": r"\mathbbm \mathds \Bbb",
    r"\overset": r"\stackrel",
    r"\mathbb{R}": r"ℝ \Re ℜ",
    r"\mathbb{N}": "ℕ",
    r"\mathbb{Z}": "ℤ",
    r"\mathbb{E}": "𝔼",
    r"\mathbb{P}": "ℙ",
    r"\mathcal{N}": "𝒩",
    r"\ell": "ℓ",
    r"\mu": "µ",
    r"\epsilon": "ϵ",
    r"\phi": "ϕ",
}
STANDARD = {other: usual for usual, others in _SYNONYMS.items() for other in others.split()}

for _code in range(ord("Α"), ord("ω") + 1):
    _case, _, _letter = unicodedata.name(chr(_code), "").partition(" LETTER ")
    _letter = _letter.lower().replace("lamda", "lambda")
    _command = "\\" + (_letter.title() if "CAPITAL" in _case else _letter)
    if _command in GREEK:
        STANDARD[chr(_code)] = _command
for _command in GREEK:
    STANDARD[r"\up" + _command[1:]] = _command
    if _command[1].isupper():
        STANDARD[r"\var" + _command[1:]] = _command

# What a formula holds after it is copied from a PDF or a word processor.
for _character in map(chr, (0x210E, *range(0x1D400, 0x1D71C))):
    _style, _letter = unicodedata.name(_character, ""), unicodedata.normalize("NFKC", _character)
    _letter = STANDARD.get(_letter, _letter)
    if _style.startswith(("MATHEMATICAL ITALIC", "PLANCK")):
        STANDARD[_character] = _letter
    elif _style.startswith(("MATHEMATICAL BOLD SMALL", "MATHEMATICAL BOLD CAPITAL")):
        STANDARD[_character] = rf"\mathbf{{{_letter}}}"

# The wide forms that East Asian keyboards give.
STANDARD |= {chr(0xFEE0 + ord(c)): c for c in "()[]+-=<>,.;:/|!"}
COMBINING = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0303": r"\tilde"}

RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", strict=True)) | {"ᵀ": r"\top"}
LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙₚₜ", "0123456789ijknpt", strict=True))
