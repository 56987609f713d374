"""Other protocols onto the one pipeline: OpenAI's and MCP."""
