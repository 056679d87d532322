"""Plans whose robot, or whose policy, is behind an MCP server."""
