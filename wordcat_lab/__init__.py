"""Wordcat Lab."""
