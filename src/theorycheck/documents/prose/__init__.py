"""The context of a display, inferred by rules from the prose around it.

`narration` follows the text that `sentences` cuts. `statements` hands each sentence's formulas to
`mentions` and its words to `descriptions`, which add to the `knowledge`; `leftovers` weighs what
they leave. `displays` tells definitions from claims. For each claim `assembly` gathers the `cast`,
guesses its `shapes`, writes its `premises` as directives, and attaches the `doubts`.
"""

from theorycheck.documents.prose.narration import Narration
