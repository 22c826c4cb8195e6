"""The toolkit as an app that costs a command nothing."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import AppConfig


class ToolkitConfig(AppConfig):
    """Its models load when they are first asked for.

    One migration here makes its tables, so that its own 22 slow no upgrade, backup or restore. After an
    upgrade of the toolkit, `lore makemigrations` adds what has changed.
    """

    name = "oauth2_provider"
    path = str(Path(__file__).parent)

    def import_models(self) -> None:
        assert self.apps is not None
        self.models = self.apps.all_models[self.label]

    def get_models(self, *args: Any, **kwargs: Any) -> Iterator[Any]:
        import_module("oauth2_provider.models")
        return super().get_models(*args, **kwargs)

    def get_model(self, *args: Any, **kwargs: Any) -> Any:
        import_module("oauth2_provider.models")
        return super().get_model(*args, **kwargs)
