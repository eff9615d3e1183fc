"""Documents and their keyphrases: reading corpora, extracting phrases and scoring them."""

__version__ = "0.3.0"
