"""Reading the steps of LaTeX and Markdown documents, and of notebooks."""

from theorycheck.documents.files import files_of, find, load, outermost, read, read_text
from theorycheck.documents.project import DocumentError
from theorycheck.documents.reading import Document
