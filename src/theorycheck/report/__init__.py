"""Results as a person reads them, and as JSON."""

from theorycheck.report.annotations import print_annotations
from theorycheck.report.characters import printable
from theorycheck.report.coverage import as_directives
from theorycheck.report.diagnostics import Detail
from theorycheck.report.records import print_json, record
from theorycheck.report.terminal import print_text
