"""Household tasks: their files and their grading. See docs/reference/tasks.md."""

from pathlib import Path

SUITE = Path(__file__).with_name("suite")
