"""Furnished homes and the embedded simulator."""
