import pytest

from wiki_assist.editing.session import EditSession
from wiki_assist.editing.store import Store
from wiki_assist.editing.work import Keystrokes, keep_keystrokes
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.replies import PastRevision
from wiki_assist.wikitext.page import Page

TEXT = """\
The mill stands on the [[River Teme]].<ref name=a />
[[File:Mill.jpg|thumb|The mill.]]

== Weir ==
[[File:Weir.jpg|thumb|The [[weir]].<ref name=a>A guide.</ref>]]
[[File:Lock.jpg|200px|A tooltip]]
"""


class History:
    """A page's revisions, and the file of an editor who works on it."""

    def __init__(self, path, text=TEXT, host="wiki", title="Mill"):
        self.path, self.host, self.title = path, host, title
        self.revisions = []
        self.save(text)

    @property
    def text(self):
        return self.revisions[-1].wikitext

    def save(self, text, comment=""):
        count = len(self.revisions)
        self.revisions.append(PastRevision(count + 1, text, comment, count))

    def open(self, policy="warn", asked=""):
        """Load the page in a new tab, which has its own connection."""
        session = EditSession(self._article(), Store(self.path), policy, asked)
        self.refresh(session)
        return session

    def refresh(self, session):
        session.article = self._article()
        since = session.oldest_hand_off()
        later = [] if since is None else self.revisions[since:][:99]
        session.follow(later)

    def hand_off(self, session):
        self.refresh(session)
        text = session.hand_off().wikitext
        session.note_sent()
        return text

    def _article(self):
        return Article(self.title, Page(self.text), len(self.revisions), host=self.host, page_id=7)


def type_into(image, **fields):
    """Type as a browser does."""
    for name, text in fields.items():
        stamp = image.stamp(None if name == "words" else name)
        was = image.words if name == "words" else image.text(name)
        keep_keystrokes(image.session.store, Keystrokes(stamp=stamp, was=was, text=text))


def write(session, key, **fields):
    type_into(session.image(key), **fields)
    session.image(key).accept()


@pytest.fixture
def wiki(tmp_path):
    return History(tmp_path / "work.sqlite")


@pytest.fixture
def session(wiki):
    return wiki.open()
