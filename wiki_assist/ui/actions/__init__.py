"""What each control does. `data-action="fix-all"` calls the function `fix_all(tab, press)`.

An action that waits for slow work is `async`, and awaits `tab.slowly`.
"""

from wiki_assist.ui.actions import captions, edit, images, opening, search, worklist

ACTIONS = {
    name.replace("_", "-"): function
    for module in (captions, edit, images, opening, search, worklist)
    for name, function in vars(module).items()
    if "press" in getattr(function, "__annotations__", ()) and not name.startswith("_")
}
