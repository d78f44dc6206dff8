"""The context of a display, inferred by rules from the prose around it.

`sentences` cuts the text, `statements` and `descriptions` turn sentences into `knowledge`,
`displays` tells definitions from claims, and `assembly` writes the directives for each step.
"""

from theorycheck.documents.prose.displays import Displays
from theorycheck.documents.prose.knowledge import Knowledge
from theorycheck.documents.prose.sentences import Boundary, Sentence, events
from theorycheck.documents.prose.statements import absorb
