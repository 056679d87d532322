"""Strategies that turn the scene into an answer."""
