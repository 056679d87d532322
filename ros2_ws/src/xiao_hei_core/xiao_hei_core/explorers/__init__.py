"""Strategies that choose where to look next."""
