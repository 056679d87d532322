"""Graders and benchmarks."""
