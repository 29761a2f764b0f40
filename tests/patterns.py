"""Finds every regular expression of the product, with the way that each is called."""

import ast
import re
from importlib import import_module
from pathlib import Path

import regex

import wiki_assist

ROOT = Path(wiki_assist.__file__).parent
_ENGINES = {"re": re, "regex": regex}
_ANCHORED = ("match", "fullmatch")
_SCANNING = ("search", "sub", "subn", "findall", "finditer", "split")


def patterns_of(path):
    """Yield each pattern of a module, and "match", "fullmatch" or "search"."""
    tree = ast.parse(path.read_text("utf-8"))
    if not any(alias.name in _ENGINES for n in tree.body for alias in getattr(n, "names", ())):
        return
    module = import_module(".".join(path.relative_to(ROOT.parent).with_suffix("").parts))
    called = set()
    for call in ast.walk(tree):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)):
            continue
        method, owner = call.func.attr, ast.unparse(call.func.value)
        if method in _ANCHORED + _SCANNING and (pattern := _called(call, owner, vars(module))):
            called.add(pattern)
            yield pattern, method if method in _ANCHORED else "search"
    # One in a table, or called from another module, may be called in any way.
    yield from ((p, "search") for p in _compiled([*vars(module).values()]) if p not in called)


def _called(call, owner, names):
    if owner not in _ENGINES:
        return next(_compiled(names.get(owner)), None)
    try:
        source = eval(ast.unparse(call.args[0]), dict(names))
    except NameError:  # it is built from the call's own arguments
        return None
    return _ENGINES[owner].compile(source)


def _compiled(value):
    if isinstance(value, re.Pattern | regex.Pattern):
        if isinstance(value.pattern, str):
            yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _compiled(item)
