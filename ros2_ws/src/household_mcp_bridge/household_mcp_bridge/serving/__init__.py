"""The MCP server, its two transports, and a client."""
