"""Shows an editor their place in the queue while their captions are written."""

from collections.abc import Callable, Iterator

import gradio as gr

from wiki_assist.captions.queue import Ticket
from wiki_assist.ui.widgets import Updates, render

POLL_SECONDS = 0.7


def wait_for(ticket: Ticket, place: gr.HTML, still_wanted: Callable[[], bool]) -> Iterator[Updates]:
    """Ends when the ticket is done, or is withdrawn because the editor has moved on."""
    shown = 0
    try:
        while not ticket.is_done(POLL_SECONDS) and still_wanted():
            if (now := ticket.place) != shown:
                shown = now
                text = f"You are number {now} in the queue…" if now else "Writing captions…"
                yield {place: render("page.busy", text)}
    finally:
        ticket.cancel()
