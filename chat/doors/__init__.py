"""The ways in for programs: the JSON API, OpenAI's protocol and MCP, and what they share."""
