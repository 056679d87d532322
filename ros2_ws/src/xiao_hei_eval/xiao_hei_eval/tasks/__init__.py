"""Household tasks: their files, their grading and their composition. See docs/tasks.md."""

from pathlib import Path

SUITE = Path(__file__).with_name("suite")
