"""OAuth for hosted chats, on django-oauth-toolkit.

A grant is a `Token` whose text is the latest access token, so requests are admitted as any bearer's are.
The toolkit keeps the clients, codes and refresh tokens. It is slow to import: only `apps` is read at startup.
"""
