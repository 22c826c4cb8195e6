"""The graph, the timeline, the family tree and maps, for the admin's pages and for a chat.

Python lays a picture out, a template in `templates/` writes it, and a script in `static/` makes it move.
None knows the page around it, which gives the addresses (`links.py`), the colours `--lore-*` and a few
classes such as `lore-button`. `chat/` is the page that a chat shows.
"""
