"""A package, so that it is found before the stray `tests` that django-neomodel installs."""
