"""From a question to a typed query to a ranked answer."""
