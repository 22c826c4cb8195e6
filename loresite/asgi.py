import os
from importlib import import_module

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "loresite.settings")
application = get_asgi_application()
# Now, and not in the first request.
import_module("loresite.urls")
