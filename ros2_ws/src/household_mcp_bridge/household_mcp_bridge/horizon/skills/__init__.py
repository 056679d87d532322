"""The two skills of the MCP profile long-horizon."""
