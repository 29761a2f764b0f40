"""What each control of the screen does, by the name in its `data-action`."""

from collections.abc import Callable

from wiki_assist.ui.actions import captions, edit, images, opening, search, worklist
from wiki_assist.ui.tab import Press, Tab

ACTIONS: dict[str, Callable[[Tab, Press], None]] = {
    **opening.ACTIONS,
    **images.ACTIONS,
    **captions.ACTIONS,
    **search.ACTIONS,
    **edit.ACTIONS,
    **worklist.ACTIONS,
}
