"""Texts, tokens, and the Corpus that holds them."""
