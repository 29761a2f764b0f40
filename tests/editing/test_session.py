"""The rules that keep an editor's work whole, and the edit summary true."""

import pytest

from wiki_assist import Entity
from wiki_assist.captions.candidates.stock import FROM_STOCK
from wiki_assist.captions.caption import Caption
from wiki_assist.editing.attribution import Origin
from wiki_assist.editing.new_images import NewImage
from wiki_assist.editing.session import EditSession
from wiki_assist.editing.session_history import PUBLISHED, REVERTED, first_hand_off
from wiki_assist.editing.session_review import SessionReview
from wiki_assist.editing.session_uploads import upload_advice
from wiki_assist.editing.worklist import MAX_TITLES, Worklist
from wiki_assist.errors import InputError
from wiki_assist.evidence.picture import Upload
from wiki_assist.review.reviews import review_article
from wiki_assist.wiki.article import Article
from wiki_assist.wiki.history import PastRevision
from wiki_assist.wikitext.page import Page

TEXT = """\
The mill stands on the [[River Teme]].<ref name=a />
[[File:Mill.jpg|thumb|The mill.]]

== Weir ==
[[File:Weir.jpg|thumb|The [[weir]].<ref name=a>A guide.</ref>]]
[[File:Lock.jpg|200px|A tooltip]]
"""
DRAFT = Caption("The old mill seen from the bridge in winter", "model", 0.0)
MODEL = Origin(model=True)


def article(text=TEXT, revision=1, title="Mill"):
    return Article(title, Page(text), revision, page_id=7)


def opened(storage, *arguments, policy="warn", later=(), **named):
    session = EditSession(page := article(*arguments, **named), storage, "wiki", policy)
    session.outcome = session.follow(page, later)
    return session


def write(session, key, **fields):
    session.type(session.find(key), **fields)
    session.accept(session.find(key))


@pytest.fixture
def storage():
    return {}


@pytest.fixture
def session(storage):
    return opened(storage)


def test_typed_text_outlasts_a_reload_and_a_new_revision_and_is_never_left_out(session, storage):
    session.type(session.find("Weir.jpg"), caption="Half a th")
    write(session, "Mill.jpg", alt="A stone building")
    later = opened(storage, f"[[File:New.jpg|thumb]]\n{TEXT}", 2)
    assert later.text(later.find("Weir.jpg"), "caption") == "Half a th"
    with pytest.raises(InputError, match=r"Weir\.jpg is not in your edit"):
        later.hand_off()
    later.type(later.find("Weir.jpg"), caption=None)
    assert later.hand_off().count == 1
    with pytest.raises(InputError, match=r"Barge\.jpg is not in your edit"):
        later.hand_off(NewImage("Barge.jpg", ""))


def test_two_inserts_in_the_lead_both_stay_and_can_be_reopened(session):
    for file in ("One.jpg", "Two.jpg"):
        session.type(new := NewImage(file, ""), caption=f"Of {file}")
        session.accept(new)
    write(session, "One.jpg", caption="Reworded")
    assert "[[File:One.jpg|thumb|Reworded]]" in session.resolution.wikitext
    assert "[[File:Two.jpg|thumb|Of Two.jpg]]" in session.resolution.wikitext


@pytest.mark.parametrize(
    ("fields", "disclosed"),
    [
        ({"caption": DRAFT.text}, True),
        ({"caption": "The old mill seen from the bridge"}, True),
        ({"alt": DRAFT.text}, True),
        ({"caption": "Its waterwheel, restored by volunteers"}, False),
    ],
)
def test_only_the_accepted_words_decide_whether_a_draft_is_disclosed(session, fields, disclosed):
    session.note_shown("Mill.jpg", [DRAFT])
    if not disclosed:
        session.take(session.find("Mill.jpg"), DRAFT)
    write(session, "Mill.jpg", **fields)
    assert ("language model" in session.resolution.summary) == disclosed


def test_a_stock_phrase_credits_nobody_and_the_editor_can_correct_a_verdict(session):
    session.note_shown("Mill.jpg", [Caption("The mill in 1904", "description", 0, (), FROM_STOCK)])
    write(session, "Mill.jpg", caption="The mill in 1904")
    assert session.resolution.summary == "Edit 1 image caption with wiki-assist"
    session.correct_origin(session.find("Mill.jpg"), "caption", MODEL)
    assert session.resolution.has_model_text


def test_reference_only_keeps_a_draft_out_however_it_arrives(storage):
    session = opened(storage, policy="reference-only")
    session.note_shown("Mill.jpg", [DRAFT])
    mill = session.find("Mill.jpg")
    session.type(mill, caption=DRAFT.text)
    for step in (
        lambda: session.take(mill, DRAFT),
        lambda: session.accept(mill),
        lambda: session.correct_origin(mill, "caption", Origin()),
    ):
        with pytest.raises(InputError, match="reference only"):
            step()
    assert session.text(mill, "caption") == DRAFT.text


@pytest.mark.parametrize("is_reverted", [False, True])
def test_a_published_edit_leaves_the_pending_edit_for_good(session, storage, is_reverted):
    write(session, "Mill.jpg", caption="Mine")
    session.note_handed_off(session.resolution.summary)
    later = [PastRevision(2, session.resolution.wikitext, "My own summary")]
    later += [PastRevision(3, TEXT, "Revert")] * is_reverted
    assert first_hand_off(storage, "wiki", article(revision=1), "") is None
    assert first_hand_off(storage, "wiki", article(revision=2), "") == 1
    after = opened(storage, later[-1].wikitext, later[-1].id, later=later)
    assert after.outcome == (REVERTED if is_reverted else PUBLISHED)
    assert not after.pending.all


def test_someone_elses_edit_is_no_publication(session, storage):
    write(session, "Mill.jpg", caption="Mine")
    session.note_handed_off(session.resolution.summary)
    after = opened(storage, f"{TEXT}More.", 2, later=[PastRevision(2, f"{TEXT}More.", "Expand")])
    assert (after.outcome, after.resolution.count) == ("", 1)


def test_accepting_alt_text_leaves_a_conflict_on_the_caption(session, storage):
    write(session, "Mill.jpg", caption="Mine")
    after = opened(storage, TEXT.replace("The mill.]]", "Theirs]]"), 2)
    write(after, "Mill.jpg", alt="A stone building")
    (conflict,) = after.resolution.conflicts
    with pytest.raises(InputError, match="conflict"):
        after.hand_off()
    after.keep_mine(conflict.change.id)
    assert "|alt=A stone building|Mine]]" in after.hand_off().wikitext


def test_work_follows_a_page_move(session, storage):
    write(session, "Mill.jpg", caption="Mine")
    session.type(session.find("Weir.jpg"), alt="Foa")
    moved = opened(storage, revision=2, title="Teme Mill")
    assert moved.resolution.count == 1
    assert moved.text(moved.find("Weir.jpg"), "alt") == "Foa"


def test_losses_are_told_before_and_after_accepting_and_no_reference_is_orphaned(session):
    weir, lock = session.find("Weir.jpg"), session.find("Lock.jpg")
    session.type(weir, caption="Foam")
    assert "Drops [[weir]]." in session.losses(weir)
    session.accept(weir)
    assert "Drops [[weir]]." in session.losses(weir)
    assert "<ref name=a>A guide.</ref>" in session.resolution.wikitext
    session.type(lock, caption="The lock")
    assert "thumb" in session.losses(lock)[0]
    assert "A tooltip" in session.losses(lock)[1]


def test_words_belong_to_one_picture(session):
    session.type(first := Upload(b"1", "IMG_1.jpg"), words="A cow")
    assert (session.words(first), session.words(Upload(b"2", "IMG_1.jpg"))) == ("A cow", "")


def test_an_upload_is_told_what_commons_would_refuse():
    convert, rename = upload_advice("IMG_4822.HEIC")
    assert (convert.split()[0], rename.split()[0]) == ("Convert", "Rename")
    assert upload_advice("Ludlow Castle keep.jpg") == []


def test_undo_takes_back_one_step_and_redo_restores_it(session):
    write(session, "Mill.jpg", caption="First")
    write(session, "Mill.jpg", caption="Second", alt="Stone")
    session.undo()
    assert session.text(session.find("Mill.jpg"), "caption") == "First"
    session.redo()
    assert "|alt=Stone|Second]]" in session.resolution.wikitext


def test_fix_all_spares_dismissed_findings_and_typed_text(storage):
    text = "\n".join(f"[[File:{name}.jpg|thumb|The {name} mill.]]" for name in "ABC")
    review = SessionReview(session := opened(storage, text), {})
    review.set_dismissed("B.jpg", "full-stop", True)
    session.type(session.find("C.jpg"), caption="Typing")
    review.fix_all("full-stop")
    assert session.resolution.wikitext == text.replace("A mill.]]", "A mill]]")
    with pytest.raises(InputError, match="typed"):
        review.fix("C.jpg", "full-stop")
    fixed, dismissed, _ = SessionReview(opened(storage, text), {}).statuses()
    assert [finding.code for finding in (*fixed.fixed, *dismissed.dismissed)] == ["full-stop"] * 2


def test_each_of_two_offers_is_taken_or_dismissed_by_itself(storage):
    text = "[[Ludlow]], [[Teme]] and [[Corve]]\n[[File:A.jpg|thumb|At Ludlow, Teme meets Corve]]"
    review = SessionReview(session := opened(storage, text), {})
    first, second, third = review.statuses()[0].offers
    review.set_dismissed("A.jpg", first.id, True)
    review.fix("A.jpg", third.id)
    assert session.resolution.wikitext.endswith("|At Ludlow, Teme meets [[Corve]]]]")
    assert [offer.id for offer in review.statuses()[0].offers] == [second.id]


def test_a_taken_draft_does_not_link_the_subject_to_a_namesake(storage):
    text = "[[Ada (language)|Ada]] and [[London]]\n[[File:A.jpg|thumb]]"
    session = opened(storage, text, title="Ada Lovelace")
    names = (Entity(0, 3, "PERSON", "file"), Entity(7, 13, "GPE", "file"))
    session.take(image := session.find("A.jpg"), Caption("Ada in London", "model", 0.0, names))
    assert session.text(image, "caption") == "Ada in [[London]]"


@pytest.mark.parametrize("stored", ["{", '{"format_version": 99}'])
def test_unreadable_work_is_set_aside_with_its_cause(session, storage, stored):
    storage[key := session.store.typed_key("Mill.jpg")] = stored
    with pytest.raises(InputError, match="unreadable"):
        session.text(session.find("Mill.jpg"), "caption")
    assert storage == {f"wiki-assist-unreadable|{key}": stored}


def test_a_worklist_says_what_each_article_needs_and_passes_over_clean_ones():
    texts = {
        "Bare": "Words.",
        "Clean": "[[File:A.jpg|thumb|A mill]]",
        "Open": "[[File:A.jpg|thumb]]",
    }
    worklist = Worklist.of("a list", [*texts, "Bare"])
    for entry in worklist.entries:
        entry.note_findings([r.findings for r in review_article(article(texts[entry.title]))])
    assert [e.needs for e in worklist.upcoming(False)] == ["no image", "1 without a caption"]
    assert len(worklist.upcoming(for_alt_text=True)) == 3
    with pytest.raises(InputError, match="at most"):
        Worklist.of("a list", map(str, range(MAX_TITLES + 1)))
