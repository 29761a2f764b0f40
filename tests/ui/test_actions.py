import re
from pathlib import Path

import wiki_assist
from wiki_assist.ui.actions import ACTIONS

TEMPLATES = Path(wiki_assist.__file__).with_name("templates")
NAMED = re.compile(r'data-action="([\w-]+)"|button\("[^"]*", "([\w-]+)"')


def test_each_control_names_an_action_that_exists():
    text = "".join(path.read_text("utf-8") for path in TEMPLATES.rglob("*.html"))
    named = {"".join(found) for found in NAMED.findall(text)}
    assert len(named) > 20
    # The browser handles these itself. Any press clears the message, so its button needs no action.
    assert named - ACTIONS.keys() == {"reopen", "dialog", "close", "copy", "close-message"}
