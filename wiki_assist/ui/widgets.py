"""HTML panels whose buttons report to Python, and the wiring that all views share."""

import re
from collections.abc import Callable
from typing import Any

import gradio as gr

from wiki_assist.reports.rendering import templates
from wiki_assist.wiki.article import Article

Updates = dict[Any, Any]
"""New values by component; a component that is left out keeps its own."""

# The views show their own progress, and one editor's click never waits for another's.
QUIET: dict[str, Any] = {
    "show_progress": "hidden",
    "api_visibility": "private",
    "concurrency_limit": None,
    "trigger_mode": "multiple",
}
_REPORT_CLICKS = """
element.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button) return;
  const inputs = button.closest("[data-fields]")?.querySelectorAll("input") ?? [];
  const fields = Object.fromEntries([...inputs].map((input) => [input.name, input.value]));
  trigger("click", { action: button.dataset.action, value: button.dataset.value ?? "", fields });
  if (button.dataset.reveal) wikiAssist.reveal(button.dataset.reveal);
});
element.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.target.closest("[data-fields]").querySelector("[data-action]").click();
});
"""


def panel(value: str = "", elem_id: str | None = None) -> gr.HTML:
    return gr.HTML(
        value,
        html_template='<div class="wa-content">${value}</div>',
        js_on_load=_REPORT_CLICKS,
        apply_default_css=False,
        elem_id=elem_id,
        elem_classes="wa",
    )


def render(name: str, *arguments: Any) -> str:
    """The macro `TEMPLATE.MACRO`."""
    template, macro = name.split(".")
    markup = str(getattr(templates.get_template(f"{template}.html").module, macro)(*arguments))
    # Gradio's HTML component has a template language of its own; wikitext must not wake it.
    return re.sub(r"[{}$`\\@]", lambda mark: f"&#{ord(mark[0])};", markup).strip()


def clicked(event: gr.EventData) -> tuple[str, str]:
    """The action and value of the button in a panel."""
    return str(getattr(event, "action", "")), str(getattr(event, "value", ""))


def entered(event: gr.EventData) -> dict[str, str]:
    """The text fields beside that button."""
    fields = getattr(event, "fields", None)
    return {str(k): str(v) for k, v in fields.items()} if isinstance(fields, dict) else {}


def section_choices(article: Article) -> list[tuple[str, int]]:
    return [("· " * (s.level - 2) + s.label, s.index) for s in article.sections]


def on(
    triggers: Any, handler: Callable[..., Any], inputs: Any, outputs: Any, **options: Any
) -> Any:
    return gr.on(triggers, handler, inputs, outputs, **QUIET | options)
