"""Small parts of the admin's lists and forms."""

from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString


def tag(text: str, colour: str) -> SafeString:
    return format_html('<span class="tag {}">{}</span>', colour, text)


class LinesField(forms.CharField):
    """Browsers send CRLF, which would make an untouched text look edited."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
