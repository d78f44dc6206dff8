"""Reading the steps of LaTeX and Markdown documents."""

from theorycheck.documents.files import DocumentError, find, read
from theorycheck.documents.reading import read_text
