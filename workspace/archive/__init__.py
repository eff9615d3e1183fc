"""A study as one file, to keep, to share or to move to another installation. docs/archives.md gives the format."""

from workspace.archive.reading import import_study, summary
from workspace.archive.writing import export_study

__all__ = ["export_study", "import_study", "summary"]
