"""Open-vocabulary detectors behind HTTP, and their client."""

DEFAULT_PORT = 8766  # the MCP bridge has 8765
