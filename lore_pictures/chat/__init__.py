"""Pictures in a chat, through MCP Apps.

`view.py` builds the page that a host shows, which is the same for everyone. `pictures.py` makes what it draws
for one viewer, and `words.py` says the same in words, for the model and for clients with no such page.
"""
