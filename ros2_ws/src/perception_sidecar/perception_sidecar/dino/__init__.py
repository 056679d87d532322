"""Grounding DINO. Only `model` needs groundingdino-py, which has an environment of its own."""
