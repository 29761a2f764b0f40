"""Writes entities as Wikibase does."""


def statement(value, rank="normal", **qualifiers):
    if isinstance(value, str) and value.startswith("Q"):
        value = {"entity-type": "item", "id": value}
    snak = {"snaktype": "somevalue"} if value is None else {"datavalue": {"value": value}}
    qualifiers = {name: [statement(item)["mainsnak"]] for name, item in qualifiers.items()}
    return {"mainsnak": snak, "rank": rank, "qualifiers": qualifiers}


def entity(labels=(), key="claims", **properties):
    """A property is one value, or a list of statements."""
    return {
        "labels": {code: {"language": code, "value": text} for code, text in dict(labels).items()},
        key: {p: v if isinstance(v, list) else [statement(v)] for p, v in properties.items()},
    }
