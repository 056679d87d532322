"""The household-world skill, and the scripts that come with it."""

from importlib.resources import files


def instructions() -> str:
    """The skill without its front matter."""
    return (files(__package__) / "SKILL.md").read_text(encoding="utf-8").split("---\n", 2)[2]
