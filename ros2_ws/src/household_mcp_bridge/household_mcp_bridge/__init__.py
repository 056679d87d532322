"""Household tools for any agent, served over MCP. See docs/mcp.md."""
