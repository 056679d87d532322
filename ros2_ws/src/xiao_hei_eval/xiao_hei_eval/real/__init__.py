"""Scores on real scans and photos: `xiao-hei bench real`. See docs/configuration.md."""
