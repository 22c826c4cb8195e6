"""Forms that know what their user was shown, so that a save touches only what that user changed."""

from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import BadRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString

from mcp_api.arguments import MAX_TEXT_LENGTH

_SALT = "admin_ui.lore.shown"


class RememberingForm(forms.Form):
    """Its initial values travel with the page, as `memory`: the store's may have changed before the save."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **{"use_required_attribute": False, "label_suffix": "", **options})
        if self.is_bound and (memory := self.data.get(self.add_prefix("_shown"))):
            try:
                self.initial = signing.loads(memory, salt=_SALT)
            except signing.BadSignature:
                raise BadRequest("This form was made by another installation. Open it again.") from None

    def full_clean(self) -> None:
        # A note may hold more than a form accepts, and that must not stand in the way of other changes.
        for name in self.fields.keys() - set(self.changed_data) if self.is_bound else ():
            self.fields[name].validators = []
        super().full_clean()

    @property
    def memory(self) -> SafeString:
        shown = signing.dumps(dict(self.initial), salt=_SALT, compress=True)
        return format_html('<input type="hidden" name="{}" value="{}">', self.add_prefix("_shown"), shown)


class TextField(forms.CharField):
    """Optional text in a box of one line, or of `rows` that grow."""

    def __init__(self, label: str, *, rows: int = 0, placeholder: str = "", **options: Any) -> None:
        attrs = {"class": "lore-input", "placeholder": placeholder, "aria-label": label}
        widget = forms.Textarea({**attrs, "rows": rows}) if rows else forms.TextInput(attrs)
        longest = MAX_TEXT_LENGTH * (20 if rows else 1)
        super().__init__(**{"required": False, "max_length": longest, **options}, label=label, widget=widget)

    def to_python(self, value: Any) -> str:
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return text if isinstance(self.widget, forms.Textarea) else " ".join(text.split())

    def prepare_value(self, value: Any) -> str:
        # A box of one line drops line breaks, which would then look like the user's change.
        return self.to_python(value)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]
