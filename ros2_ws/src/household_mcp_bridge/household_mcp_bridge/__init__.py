"""Household tools for any agent, served over MCP. See docs/reference/mcp.md."""
