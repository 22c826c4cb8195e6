"""The theme as an app, without the start-up cost of its own configuration, which builds a site."""

from django.apps import AppConfig


class ThemeConfig(AppConfig):
    name = "unfold"
    default = False
