"""The rules that keep an editor's work whole, and the edit summary true."""

import pytest

from tests.editing.conftest import TEXT, type_into, write
from wiki_assist import Entity
from wiki_assist.captions.candidates.stock import FROM_STOCK
from wiki_assist.captions.caption import Caption
from wiki_assist.editing.attribution import Origin, Wording
from wiki_assist.editing.changes import NewImage
from wiki_assist.editing.images import AddedImage, UploadedImage
from wiki_assist.editing.reviewing import SessionReview
from wiki_assist.editing.session import EditSession
from wiki_assist.editing.work import note_shown
from wiki_assist.editing.worklist import MAX_TITLES, Entry, Worklist, Worklists
from wiki_assist.errors import InputError
from wiki_assist.wiki.article import Article
from wiki_assist.wikitext.page import Page
from wiki_assist.wikitext.references import Cited, Footnote, footnotes_of, references_for

DRAFT = Caption("The old mill seen from the bridge in winter", "model", 0.0)


def show(session, draft):
    note_shown(session.store, [Wording.of_draft(draft, "Mill.jpg")])


def test_typed_text_outlasts_a_reload_and_a_new_revision_and_is_never_left_out(wiki, session):
    type_into(session.image("Weir.jpg"), caption="Half a th")
    write(session, "Mill.jpg", alt="A stone building")
    wiki.save(f"[[File:New.jpg|thumb]]\n{TEXT}")
    later = wiki.open()
    assert later.image("Weir.jpg").text("caption") == "Half a th"
    with pytest.raises(InputError, match=r"Weir\.jpg is not in your edit"):
        later.hand_off()
    later.image("Weir.jpg").discard("caption")
    assert later.hand_off().count == 1
    later.put_back(later.history[0])
    assert later.image("Weir.jpg").text("caption") == "Half a th"


def test_two_inserts_in_the_lead_both_stay_and_can_be_reopened(session):
    for file in ("One.jpg", "Two.jpg"):
        type_into(image := AddedImage(session, NewImage(file, "")), caption=f"Of {file}")
        image.accept()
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
    show(session, DRAFT)
    if not disclosed:
        session.image("Mill.jpg").take(DRAFT)
    write(session, "Mill.jpg", **fields)
    assert session.resolution.has_model_text == disclosed


def test_a_caption_typed_before_a_like_draft_came_is_the_editors_until_the_draft_is_taken(session):
    mill = session.image("Mill.jpg")
    type_into(mill, caption="The old mill seen from the bridge")
    mill.note_shown([DRAFT])
    assert mill.origin("caption") == Origin()
    mill.take(DRAFT)
    mill.note_shown([DRAFT])
    assert mill.origin("caption") == Origin(model=True)


def test_a_stock_phrase_credits_nobody_and_the_editor_can_correct_a_verdict(session):
    show(session, Caption("The mill in 1904", "description", 0, (), FROM_STOCK))
    write(session, "Mill.jpg", caption="The mill in 1904")
    assert session.resolution.summary_with({}) == "Edit 1 image caption with wiki-assist"
    session.image("Mill.jpg").state_origin("caption", Origin(model=True))
    assert session.resolution.has_model_text


@pytest.mark.parametrize("policy", ["reference-only", "off"])
def test_text_that_reads_like_an_unusable_draft_goes_in_on_the_editors_word(wiki, policy):
    show(session := wiki.open(policy), DRAFT)
    mill = session.image("Mill.jpg")
    with pytest.raises(InputError, match="reference only"):
        mill.take(DRAFT)
    type_into(mill, caption=DRAFT.text)
    with pytest.raises(InputError, match="whose words"):
        mill.accept()
    mill.state_origin("caption", Origin())
    mill.accept()
    assert DRAFT.text in session.hand_off().wikitext
    mill.state_origin("caption", Origin(model=True))
    with pytest.raises(InputError, match="model's draft"):
        session.hand_off()


def test_losses_are_told_before_and_after_accepting_and_no_reference_is_orphaned(session):
    weir, lock = session.image("Weir.jpg"), session.image("Lock.jpg")
    type_into(weir, caption="Foam")
    assert "Drops [[weir]]." in weir.losses
    weir.accept()
    assert "Drops [[weir]]." in weir.losses
    assert "<ref name=a>A guide.</ref>" in session.resolution.wikitext
    type_into(lock, caption="The lock")
    assert "thumb" in lock.losses[0]
    assert "A tooltip" in lock.losses[1]


def test_words_belong_to_one_picture(session):
    first, second = (UploadedImage(session, digest, "IMG_1.jpg", 0) for digest in "12")
    type_into(first, words="A cow")
    assert (first.words, second.words) == ("A cow", "")


def test_undo_after_a_reload_takes_back_the_last_action(wiki, session):
    session.image("Lock.jpg").remove()
    write(session, "Mill.jpg", caption="First")
    write(session, "Mill.jpg", caption="Second", alt="Stone")
    (later := wiki.open()).undo()
    assert later.image("Mill.jpg").text("caption") == "First"
    assert later.image("Lock.jpg").is_removed
    wiki.open().undo(is_redo=True)
    assert "|alt=Stone|Second]]" in session.resolution.wikitext


def test_two_tabs_keep_each_others_accepted_and_typed_text(wiki, session):
    other = wiki.open()
    write(session, "Mill.jpg", caption="From the first")
    write(other, "Weir.jpg", alt="From the second")
    assert session.resolution.count == 2
    write(other, "Mill.jpg", caption="Over the first")
    assert [past.change.new for past in session.history] == ["From the first"]


def test_fix_all_spares_dismissed_findings_typed_text_and_conflicts(wiki):
    wiki.save(text := "\n".join(f"[[File:{n}.jpg|thumb|The {n} mill.]]" for n in "ABCD"))
    write(wiki.open(), "D.jpg", caption="Mine")
    wiki.save(text := text.replace("D mill", "last mill"))
    review = SessionReview(session := wiki.open(), {})
    review.toggle_dismissed("B.jpg", "full-stop")
    type_into(session.image("C.jpg"), caption="Typing")
    review.fix_all("full-stop")
    assert session.resolution.wikitext == text.replace("A mill.]]", "A mill]]")
    assert [conflict.change.new for conflict in session.image("D.jpg").conflicts] == ["Mine"]
    for key, cause in (("C.jpg", "typed"), ("D.jpg", "conflict")):
        with pytest.raises(InputError, match=cause):
            review.fix(key, "full-stop")
    fixed, dismissed, *_ = SessionReview(wiki.open(), {}).statuses()
    assert [finding.code for finding in (*fixed.fixed, *dismissed.dismissed)] == ["full-stop"] * 2


def test_each_of_two_offers_is_taken_or_dismissed_by_itself(wiki):
    wiki.save(
        "[[Ludlow]], [[Teme]] and [[Corve]]\n[[File:A.jpg|thumb|At Ludlow, Teme meets Corve]]"
    )
    review = SessionReview(session := wiki.open(), {})
    first, second, third = review.statuses()[0].offers
    review.toggle_dismissed("A.jpg", first.id)
    review.fix("A.jpg", third.id)
    assert session.resolution.wikitext.endswith("|At Ludlow, Teme meets [[Corve]]]]")
    assert [offer.id for offer in review.statuses()[0].offers] == [second.id]


def test_a_taken_draft_does_not_link_the_subject_to_a_namesake(wiki):
    wiki.title = "Ada Lovelace"
    wiki.save("[[Ada (language)|Ada]] and [[London]]\n[[File:A.jpg|thumb]]")
    names = (Entity(0, 3, "PERSON", "file"), Entity(7, 13, "GPE", "file"))
    type_into(image := wiki.open().image("A.jpg"), caption="Half a th")
    image.take(Caption("Ada in London", "model", 0.0, names))
    assert image.text("caption") == "Ada in [[London]]"
    assert image.session.history[0].change.new == "Half a th"


def test_an_edit_box_with_one_section_leaves_the_other_sections_changes_alone(session):
    def box(text):
        one = EditSession(Article("Mill", Page(text), host="wiki"), session.store)
        one.follow()
        return one

    weir, lock = "== Weir ==\n[[File:A.jpg|thumb]]", "== Lock ==\n[[File:A.jpg|thumb]]"
    write(box(weir), "A.jpg", caption="At the weir")
    type_into(box(weir).image("A.jpg"), alt="Foa")
    write(other := box(lock), "A.jpg", caption="At the lock")
    assert [section.label for section in other.sections] == ["Lock"]
    assert other.hand_off().wikitext == lock.replace("]]", "|At the lock]]")
    assert box(weir).resolution.wikitext == weir.replace("]]", "|At the weir]]")
    assert not session.pending.all


@pytest.mark.parametrize(
    ("sentence", "cited"),
    [
        ("Ann Roe built the mill in 1790.", Cited('<ref name="a b" />{{sfn|Roe|1900|p=2}}')),
        ("It burnt, and was rebuilt.", Cited("<ref>Fire.</ref>")),
        ("Tom Roe sold it.", Cited("<ref name=c />", is_later=True)),
        ("It is a house.", Cited("")),
        ("It is a ruin.", None),
    ],
)
def test_a_sentences_references_are_found_in_the_wikitext(sentence, cited):
    text = """\
Lead.<ref>First.</ref>
== History ==
[[File:A.jpg|thumb|Tom Roe sold it.<ref>Caption.</ref>]]
[[Ann Roe]] built the ''mill'' in 1790.<ref name="a b">{{cite book|title=A}}</ref>\
<ref group=n>A note.</ref>{{sfn|Roe|1900|p=2}} It burnt,<ref>Fire.</ref> and was rebuilt. \
Tom Roe sold it. It closed.<ref name=c/> It is a house.

Later.<ref>Last.</ref>"""
    assert references_for(Page(text), sentence) == cited


def test_a_worklist_says_what_each_article_needs_and_passes_over_clean_ones():
    texts = {
        "Bare": "Words.",
        "Clean": "[[File:A.jpg|thumb|A mill]]",
        "Open": "[[File:A.jpg|thumb]]",
    }
    worklist = Worklist.of("a list", [*texts, "Bare"])
    for place, (title, text) in enumerate(texts.items()):
        worklist.note(place, Entry.of(Article(title, Page(text))))
    needs = [worklist.entries[place].needs for place in worklist.upcoming(False)]
    assert needs == ["no image", "1 without a caption"]
    assert len(worklist.upcoming(for_alt_text=True)) == 3
    with pytest.raises(InputError, match="at most"):
        Worklist.of("a list", map(str, range(MAX_TITLES + 1)))


def test_a_new_worklist_leaves_the_others_and_their_ticks(session):
    lists = Worklists(session.store, "wiki")
    lists.add(Worklist.of("Mills", ["A", "B"]))
    lists.mark("A", "published")
    lists.add(Worklist.of("Weirs", ["C"]))
    lists.rename("Locks")
    lists.add(Worklist.of("Mills", ["B", "D"]))
    assert sorted(lists.names) == ["Locks", "Mills"]
    assert [(e.title, e.state == "published") for e in lists.current.entries] == [
        ("A", True),
        ("B", False),
        ("D", False),
    ]


def test_a_sections_references_are_named_by_their_sources():
    book = "<ref name=roe>{{cite book|last=Roe|year=1990|title=''Mills''|isbn=1}}</ref>"
    page = Page(book + "\n== A ==\nIt fell. It rose.<ref name=roe/> It turns.{{sfn|Doe|2001}}")
    assert footnotes_of(page, page.sections[1]) == [
        Footnote("<ref name=roe />", "Roe, 1990, Mills", "It rose."),
        Footnote("{{sfn|Doe|2001}}", "Doe, 2001", "It turns."),
    ]
