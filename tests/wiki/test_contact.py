import pytest

from tests.gateway import client_of
from wiki_assist import Assistant, InputError
from wiki_assist.settings import load_settings
from wiki_assist.wiki.address import WikiAddress
from wiki_assist.wiki.contact import identifies_someone, user_agent

WIKI = WikiAddress.parse("en.wiki.invalid")
PAGE = "https://en.wiki.invalid/wiki/User%3A"


@pytest.mark.parametrize(
    ("contact", "client"),
    [
        ("User:Jo Roe", f"{PAGE}Jo_Roe"),
        ("[[User:Jörg|me]]", f"{PAGE}J%C3%B6rg"),
        ("https://en.wiki.invalid/wiki/User:Jo", f"{PAGE}Jo"),
        (f"{PAGE}Jo", f"{PAGE}Jo"),
        ("jo@mail.invalid", "jo@mail.invalid"),
        ("(wikipedia:en; User:Jo)", "(wikipedia:en; User:Jo)"),
        ("Jo", ""),
        ("", ""),
    ],
)
def test_the_gateway_counts_each_editor_apart(contact, client):
    agent = user_agent(contact, WIKI)
    assert (client_of(agent), identifies_someone(agent)) == (client, bool(client))


def test_a_user_name_is_kept_in_the_settings_beside_what_was_there(tmp_path, monkeypatch):
    path = tmp_path / "settings.toml"
    path.write_text('# Mine\nwiki = "127.0.0.1:9"\n[wikis."127.0.0.1:9"]\nqueue = 5\n')
    monkeypatch.setenv("WIKI_ASSIST_SETTINGS", str(path))
    Assistant().identify("Passing visitor")
    assert load_settings().contact == ""
    Assistant().identify(' Jo_"Roe" ', remember=True)
    assert (load_settings().contact, load_settings().queue) == ('User:Jo "Roe"', 5)
    assert load_settings(wiki="127.0.0.1:8").contact == 'User:Jo "Roe"'
    assert path.read_text().startswith("# Mine\n")


@pytest.mark.parametrize("name", ["", "a|b", "x" * 300, "a\0b"])
def test_what_is_no_user_name(name):
    with pytest.raises(InputError, match="user name"):
        Assistant().identify(name)
