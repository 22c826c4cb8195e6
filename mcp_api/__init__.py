"""The tools that LLMs call, and the ways to reach them."""
