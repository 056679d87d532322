"""Aids that use only the public tools and files."""
