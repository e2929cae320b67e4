"""Grammatical classes for the whole vocabulary, with a tree above them."""

from wordcat_lab.classes.induction import word_classes
from wordcat_lab.classes.result import WordClasses

__all__ = ["WordClasses", "word_classes"]
