"""“Ask”: a form for any tool, and what an LLM would get from it."""
