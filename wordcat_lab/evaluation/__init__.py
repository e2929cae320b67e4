"""Scores for any result."""
