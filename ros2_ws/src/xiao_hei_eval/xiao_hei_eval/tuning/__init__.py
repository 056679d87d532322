"""Fitting the numbers that the detector and the mapper ship with, on the tuning seeds.

See docs/reference/mapping.md.
"""
