"""Other people's edits, hand-offs and reverts: nothing is lost, and nothing undone unasked."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.editing.conftest import TEXT, History, type_into, write
from wiki_assist.editing.changes import NewImage
from wiki_assist.editing.images import AddedImage
from wiki_assist.editing.reviewing import SessionReview
from wiki_assist.errors import InputError
from wiki_assist.wikitext.page import Page

THEIRS = TEXT.replace("The mill.]]", "Theirs]]")


def stays_out(session, words):
    assert words not in session.resolution.wikitext
    kept = [past.change for past in session.history] + [c.change for c in session.conflicts]
    assert any(words in repr(change) for change in kept)


def test_typed_text_knows_what_it_began_from(wiki, session):
    type_into(session.image("Mill.jpg"), caption="Mi")
    wiki.save(THEIRS)
    type_into(mill := (later := wiki.open()).image("Mill.jpg"), caption="Mine")
    for step in (mill.accept, later.hand_off):
        with pytest.raises(InputError, match=r"Theirs|conflict"):
            step()
    later.keep_mine(mill.conflicts[0].id)
    mill.accept()
    assert later.hand_off().wikitext == THEIRS.replace("Theirs", "Mine")


@pytest.mark.parametrize("act", [type_into, lambda i, **text: write(i.session, i.key, **text)])
def test_text_for_a_replaced_file_is_shown_and_cannot_be_forced_in(wiki, session, act):
    act(session.image("Mill.jpg"), caption="Mine")
    wiki.save(TEXT.replace("Mill.jpg", "Other.jpg"))
    (conflict,) = (later := wiki.open()).conflicts
    assert (conflict.change.new, later.rebased(conflict)) == ("Mine", None)
    with pytest.raises(InputError, match="no longer in the article"):
        later.keep_mine(conflict.id)
    later.drop(conflict.id)
    assert not later.conflicts
    stays_out(later, "Mine")


def test_accepting_alt_text_leaves_a_conflict_on_the_caption(wiki, session):
    write(session, "Mill.jpg", caption="Mine")
    wiki.save(THEIRS)
    write(later := wiki.open(), "Mill.jpg", alt="A stone building")
    later.keep_mine(later.conflicts[0].id)
    assert "|alt=A stone building|Mine]]" in later.hand_off().wikitext


@pytest.mark.parametrize("others", [0, 25, 120])
@pytest.mark.parametrize("published", ["Mine", "Mine, reworded on the wiki"])
def test_a_reverted_edit_never_comes_back(wiki, session, others, published):
    write(session, "Mill.jpg", caption="Mine")
    sent = wiki.hand_off(session)
    for number in range(others):
        wiki.save(f"{TEXT}{number}")
    wiki.save(sent.replace("Mine", published), "My own summary")
    wiki.save(TEXT)
    later = wiki.open()
    stays_out(later, "Mine")
    assert bool(later.news.reverted) == (published == "Mine" and others < 99)
    with suppress(InputError):
        later.undo()
        later.undo(is_redo=True)
    stays_out(wiki.open(), "Mine")


@pytest.mark.parametrize("is_sent_too", [False, True])
def test_a_change_after_the_hand_off_does_not_bring_a_reverted_edit_back(
    wiki, session, is_sent_too
):
    write(session, "Mill.jpg", caption="Mine")
    first = wiki.hand_off(session)
    write(session, "Mill.jpg", caption="Mine again")
    diffs = [first, wiki.hand_off(session)] if is_sent_too else [first]
    for text in (*diffs, TEXT):
        wiki.save(text)
    stays_out(later := wiki.open(), "Mine again")
    later.put_back(later.history[0])
    assert "Mine again" in later.hand_off().wikitext


def test_a_change_after_the_hand_off_builds_on_the_published_text(wiki, session):
    write(session, "Mill.jpg", caption="Mine")
    type_into(added := AddedImage(session, NewImage("New.jpg", "Weir")), caption="New")
    added.accept()
    sent = wiki.hand_off(session)
    write(session, "Mill.jpg", caption="Better")
    write(session, "New.jpg", caption="Newer")
    wiki.save(sent)
    later = wiki.open()
    assert len(later.news.published) == 2
    assert later.hand_off().wikitext == sent.replace("Mine", "Better").replace("New]]", "Newer]]")


def test_our_summary_proves_nothing_and_the_same_fix_settles_only_itself(wiki, session):
    SessionReview(session, {}).fix("Mill.jpg", "full-stop")
    write(session, "Weir.jpg", alt="Foam")
    wiki.hand_off(session)
    wiki.save(f"{TEXT}More.", session.resolution.summary_with({}))
    assert ((later := wiki.open()).news.message, later.resolution.count) == ("", 2)
    wiki.save(TEXT.replace("The mill.]]", "The mill]]"))
    later = wiki.open()
    change = "Drop the full stop from the caption of Mill.jpg"
    assert later.news.message == f"The wiki now has your change “{change}”."
    assert "alt=Foam" in later.hand_off().wikitext


@pytest.mark.parametrize("is_sent", [False, True])
def test_a_removal_outlasts_a_blanked_page(wiki, session, is_sent):
    session.image("Lock.jpg").remove()
    if is_sent:
        wiki.hand_off(session)
    wiki.save("lol")
    assert wiki.open().news.message == ""
    wiki.save(TEXT)
    later = wiki.open()
    if is_sent:
        later.keep_mine(later.conflicts[0].id)
    assert "Lock.jpg" not in later.hand_off().wikitext


def test_changes_follow_a_renamed_heading(wiki, session):
    page = session.article.page
    session.image("Mill.jpg").move(page.sections[1])
    AddedImage(session, NewImage("New.jpg", "Weir")).accept()
    AddedImage(session, NewImage.instead_of(page, page.images[2], "Gate.jpg")).accept()
    expected = session.resolution.wikitext.replace("== Weir", "== The weir")
    wiki.save(TEXT.replace("== Weir", "== The weir"))
    later = wiki.open()
    assert later.news.message == "The section “Weir” is now “The weir”."
    assert later.hand_off().wikitext == expected


def test_work_follows_a_page_move(wiki, session):
    write(session, "Mill.jpg", caption="Mine")
    type_into(session.image("Weir.jpg"), alt="Foa")
    wiki.title = "Teme Mill"
    wiki.save(TEXT)
    moved = wiki.open()
    assert (moved.resolution.count, moved.image("Weir.jpg").text("alt")) == (1, "Foa")


FILES = st.sampled_from(["A.jpg", "B.jpg"])
TABS = st.sampled_from([0, 1])


def wikitext_of(captions):
    links = {file: f"[[File:{file}|thumb|{text}]]\n" for file, text in captions.items() if text}
    return "".join(
        f"== {f[0]} ==\n{links.get(f, '')}{'Words. ' * 20}\n" for f in ("A.jpg", "B.jpg")
    )


def captions_of(wikitext):
    """None stands for an image that is not there."""
    return {"A.jpg": None, "B.jpg": None} | {i.file: i.caption for i in Page(wikitext).images}


class Editing(RuleBasedStateMachine):
    """An editor with two tabs, among other people. What the editor has asked for is kept here."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.mkdtemp()
        text = wikitext_of({"A.jpg": "The first mill.", "B.jpg": "The second mill."})
        self.wiki = History(Path(self.folder, "work.sqlite"), text)
        self.tabs = [self.wiki.open(), self.wiki.open()]
        self.count = 0
        self.written = set()  # every text of the editor's that they have not typed over
        self.asked = set()  # (file, the caption that they saw, the one that they wanted)
        self.diffs = []  # for each hand-off, {file: (the old caption, the new)}
        self.sent = set()  # (file, caption)
        self.barred = set()  # those of `sent` whose field a later revision has touched

    def teardown(self):
        self.tabs.clear()
        shutil.rmtree(self.folder, ignore_errors=True)  # Windows keeps an open file

    def fresh(self, start):
        self.count += 1
        return f"{start} mill {self.count}" + "." * (self.count % 2)

    def ask(self, tab, file, wanted):
        self.asked.add((file, captions_of(self.tabs[tab].article.page.wikitext)[file], wanted))
        self.barred.discard((file, wanted))

    def save(self, text):
        before, after = captions_of(self.wiki.text), captions_of(text)
        self.barred |= {(file, new) for file, new in self.sent if before[file] != after[file]}
        self.wiki.save(text, "Edit 1 image caption with wiki-assist")

    @rule(tab=TABS, file=FILES, accepts=st.booleans())
    def write(self, tab, file, accepts):
        if (image := self.tabs[tab].image(file)) and not image.is_removed:
            if image.unconfirmed:
                self.written.discard(image.text("caption"))
            type_into(image, caption=(text := self.fresh("My")))
            self.written.add(text)
            self.ask(tab, file, text)
            if accepts:
                self.accept(tab, file)

    @rule(tab=TABS, file=FILES)
    def accept(self, tab, file):
        with suppress(InputError):
            if image := self.tabs[tab].image(file):
                image.accept()

    @rule(tab=TABS, file=FILES)
    def remove(self, tab, file):
        with suppress(InputError):
            if (image := self.tabs[tab].image(file)) and not image.is_removed:
                image.remove()
                self.ask(tab, file, None)

    @rule(tab=TABS)
    def fix_all(self, tab):
        before = (session := self.tabs[tab]).pending.all
        SessionReview(session, {}).fix_all("full-stop")
        for change in set(session.pending.all) - set(before):
            self.ask(tab, change.file, change.new)

    @rule(tab=TABS, is_redo=st.booleans())
    def step(self, tab, is_redo):
        with suppress(InputError):
            self.tabs[tab].undo(is_redo)

    @rule(tab=TABS, keeps=st.booleans())
    def settle(self, tab, keeps):
        for conflict in (session := self.tabs[tab]).conflicts:
            with suppress(InputError):
                (session.keep_mine if keeps else session.drop)(conflict.id)
                if keeps:
                    self.ask(tab, conflict.change.file, conflict.change.new or None)

    @rule(tab=TABS)
    def put_back(self, tab):
        for past in self.tabs[tab].history[:1]:
            with suppress(InputError):
                self.tabs[tab].put_back(past)
                self.barred.discard((past.change.file, past.change.new or None))

    @rule(tab=TABS)
    def reload(self, tab):
        self.tabs[tab] = self.wiki.open()
        self.check_messages(self.tabs[tab])

    @rule(tab=TABS, publishes=st.booleans())
    def hand_off(self, tab, publishes):
        self.wiki.refresh(session := self.tabs[tab])
        self.check_messages(session)
        if session.conflicts or session.left_out():
            return
        now, new = captions_of(self.wiki.text), captions_of(self.wiki.hand_off(session))
        diff = {file: (now[file], new[file]) for file in now if now[file] != new[file]}
        for file, (old, wanted) in diff.items():
            is_own = (file, old) in self.sent and any(a[::2] == (file, wanted) for a in self.asked)
            assert is_own or (file, old, wanted) in self.asked, "it undoes what they never saw"
            assert (file, wanted) not in self.barred, "it is sent again by itself"
            self.sent.add((file, wanted))
        self.diffs.append(diff)
        if publishes:
            self.publish(-1, False)

    @precondition(lambda self: self.diffs)
    @rule(which=st.sampled_from([0, -1]), rewords=st.booleans())
    def publish(self, which, rewords):
        now, diff = captions_of(self.wiki.text), self.diffs.pop(which)
        if diff and all(now[file] == old for file, (old, _) in diff.items()):
            new = {f: self.fresh("Reworded") if rewords else text for f, (_, text) in diff.items()}
            self.save(wikitext_of(now | new))

    @rule(file=FILES, deed=st.sampled_from(["write", "same fix", "remove", "blank"]))
    def someone_edits(self, file, deed):
        now = captions_of(self.wiki.text)
        texts = {"write": self.fresh("Their"), "same fix": (now[file] or "").rstrip(".")}
        self.save("" if deed == "blank" else wikitext_of(now | {file: texts.get(deed)}))

    @precondition(lambda self: len(self.wiki.revisions) > 1)
    @rule()
    def someone_reverts(self):
        self.save(self.wiki.revisions[-2].wikitext)

    def check_messages(self, session):
        now, news = captions_of(self.wiki.text), session.news
        for change in (*news.published, *news.anticipated):
            assert now[change.file] == (change.new or None)
        for change in news.reverted:
            past = [captions_of(one.wikitext)[change.file] for one in self.wiki.revisions]
            assert (change.new or None) in past
            assert now[change.file] != (change.new or None) or not self.wiki.text
        for conflict in session.conflicts:
            if "changed it to" in conflict.reason:
                assert now[conflict.change.file] in conflict.reason
            if "no longer in the article" in conflict.reason:
                assert now[conflict.change.file] is None

    @invariant()
    def nothing_has_vanished(self):
        work = self.tabs[0].work
        kept = [*work.typed, *work.pending.all, *(past.change for past in work.history)]
        assert self.written <= {change.new for change in kept}


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=80, stateful_step_count=30)
