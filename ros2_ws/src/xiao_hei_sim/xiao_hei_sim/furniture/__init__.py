"""Furniture models: fetched and prepared once into the user's cache, then read from there."""

from xiao_hei_sim.furniture.library import Library, prepare

__all__ = ["Library", "prepare"]
