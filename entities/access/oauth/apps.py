"""The toolkit as an app that costs a command nothing."""

from pathlib import Path

from django.apps import AppConfig


class ToolkitConfig(AppConfig):
    """Django learns of its models only when the URLs, the migrations or `ended_access` import them.

    One migration here makes its tables, so that its own 22 slow no upgrade, backup or restore. After an
    upgrade of the toolkit, `lore makemigrations` adds what has changed.
    """

    name = "oauth2_provider"
    path = str(Path(__file__).parent)

    def import_models(self) -> None:
        assert self.apps is not None
        self.models = self.apps.all_models[self.label]
