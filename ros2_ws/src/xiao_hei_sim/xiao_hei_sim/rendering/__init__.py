"""Turning a home into triangles, light and pictures."""
