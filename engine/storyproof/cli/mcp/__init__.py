"""The MCP server, a thin client of `Games`."""
