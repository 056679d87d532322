"""Conversation: any sentence in, and an honest answer in words out. Start at `conversation.py`."""
