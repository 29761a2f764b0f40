"""Cleans the wiki's rendering of an article, which anyone may have written."""

from functools import partial
from urllib.parse import urljoin

import nh3
from markupsafe import Markup

_STYLES = """background background-color border border-bottom border-collapse border-left
    border-right border-top clear color display float font-size font-style font-weight height
    line-height margin margin-left margin-right max-width min-width padding text-align
    vertical-align white-space width"""


def cleaned(html: str, page_url: str) -> Markup:
    """Keep the text, tables, pictures and layout; drop scripts, forms and the app's own marks."""
    everywhere = {"class", "id", "style", "lang", "dir", "title", "typeof"}
    safe = nh3.clean(
        html,
        attributes={**nh3.ALLOWED_ATTRIBUTES, "*": everywhere},
        attribute_filter=partial(_harmless, page_url),
        filter_style_properties=set(_STYLES.split()),
        id_prefix="wiki-",
        url_schemes={"http", "https"},
        set_tag_attribute_values={
            # The keyboard reaches the images through their list, not past a thousand links.
            "a": {"target": "_blank", "tabindex": "-1"},
            "img": {"loading": "lazy"},
        },
    )
    return Markup(safe)


def _harmless(page_url: str, tag: str, attribute: str, value: str) -> str | None:
    if attribute == "class":
        return " ".join(name for name in value.split() if not name.startswith("wa-"))
    if attribute in ("href", "src"):
        return urljoin(page_url, value)
    return None if attribute == "style" and "url(" in value.lower() else value
