"""The context of a display, inferred by rules from the prose around it.

`narration` follows the text that `sentences` cuts. `statements` hands each sentence's formulas to
`mentions` and its words to `descriptions`, which add to the `knowledge`; `leftovers` weighs what
they leave. `displays` tells definitions from claims, and `assembly` writes each step's directives.
"""

from theorycheck.documents.prose.narration import Narration
