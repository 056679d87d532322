"""Scores on real scans and photos: `xiao-hei bench real`. See docs/reference/configuration.md."""
