"""The household-world skill, and the scripts that come with it."""
