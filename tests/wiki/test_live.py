"""Against the real MediaWiki."""

import pytest

from tests.lab import FILES, LIGHTHOUSE
from tests.pictures import lighthouse
from wiki_assist import Assistant, Upload
from wiki_assist.errors import ImageError, NotFoundError
from wiki_assist.vision.decode import decode_image


def test_an_article_has_its_sections_images_and_file_pages(assistant, lab):
    article = assistant.open(f"{lab.url}/wiki/Discs#History_2")
    labels = ["Lead", "History", "Early discs", "Uses", "History 2", "References"]
    assert [section.label for section in article.sections] == labels
    assert (article.opened_at, article.skipped) == (4, [])
    files = [article.file_of(image) for image in article.images]
    names = ["Red disc.png", "Blue disc.jpg", "Red disc.png", "Grün & disc.png", None]
    assert [file and file.name for file in files] == names
    assert (files[3].author, files[3].licence) == ("Lab", "CC0")
    assert decode_image(assistant.site.files.thumbnail(files[3])).width == 330
    assert [f.code for f in assistant.review(article)[4].findings] == ["missing-file"]


def test_a_redirect_opens_at_its_section_and_says_so(assistant):
    article = assistant.open("disc uses")
    assert (article.title, article.section(article.opened_at).title) == ("Discs", "Uses")
    assert article.notices == ("“Disc uses” redirects to “Discs”, at “Uses”.",)


def test_a_protected_page_says_so(assistant):
    assert "protected" in assistant.open("Locked").notices[0]


@pytest.mark.parametrize("title", ["No such page", "Special:Random", "wikipedia:Mill"])
def test_what_is_no_page(assistant, title):
    with pytest.raises(NotFoundError, match="page"):
        assistant.open(title)


def test_files_by_name_and_by_content(assistant):
    assert assistant.file("image:old_disc.png").name == "Red disc.png"
    assert assistant.site.files.same_bytes(FILES["Script.png"][0]) == "Script.png"
    assert assistant.site.files.same_bytes(b"other") is None
    with pytest.raises(NotFoundError, match="no file"):
        assistant.file("Absent.png")
    with pytest.raises(ImageError, match="not an image"):
        assistant.file("Foghorn.mid")


def test_titles_are_suggested(assistant):
    assert assistant.site.wiki.suggest_titles("Eddystone L") == {"Eddystone Lighthouse": False}


def test_without_extmetadata_the_file_page_is_read(lab):
    lab.script("up", MWLAB_EXTMETA="0")
    try:
        files = Assistant(lab.url).site.files.info(["Red disc.png", "Douglass tower drawing.png"])
    finally:
        lab.script("up")
    red, tower = files.values()
    assert red.description == "English: A Red disc on white & nothing else."
    assert (red.author, tower.author, tower.date, tower.licence) == (
        "Lab",
        "wiki-assist",
        "2026",
        "CC0",
    )


def test_a_file_that_only_a_template_supplies_is_listed(assistant, lab):
    lab.save("Template:Badge", "[[File:Red disc.png|90px]]")
    lab.save("Badged", "{{Badge}} [[File:Foghorn.mid]]")
    skipped = [(item.file, item.reason) for item in assistant.open("Badged").skipped]
    assert skipped == [
        ("Foghorn.mid", "audio or video"),
        ("Red disc.png", "supplied by a template"),
    ]


def test_a_page_opens_by_its_number_and_by_an_old_revision(assistant, lab):
    lab.save("Mill pond", "Old.")
    old = assistant.open("Mill pond")
    lab.save("Mill pond", "New.")
    by_number = assistant.open(f"{lab.url}/w/index.php?curid={old.page_id}")
    assert (by_number.page.wikitext, by_number.notices) == ("New.", ())
    permanent = assistant.open(f"{lab.url}/w/index.php?title=Discs&oldid={old.revision}")
    assert (permanent.title, permanent.page.wikitext) == ("Mill pond", "New.")
    assert "old revision" in permanent.notices[0]
    assert assistant.open(f"Special:PermanentLink/{by_number.revision}").notices == ()
    assert [r.wikitext for r in assistant.revisions_since(old, old.revision)] == ["New."]
    with pytest.raises(NotFoundError, match="no revision"):
        assistant.open(f"{lab.url}/w/index.php?oldid=999999")
    with pytest.raises(NotFoundError, match="not a page"):
        assistant.open(f"{lab.url}/w/index.php?curid=999999")


def test_a_special_page_is_not_blamed_on_its_spelling(assistant):
    with pytest.raises(NotFoundError, match="is a special page"):
        assistant.open("Special:Random")
    with pytest.raises(NotFoundError, match="spelling"):
        assistant.open("Special:Rnadom")


def test_a_moved_article_is_opened_again_under_its_new_title(assistant, lab):
    lab.save("Weir", "Water.")
    article = assistant.open("Weir")
    lab.site.pages["Weir"].move("Mill weir")
    lab.save("Weir", "Another subject.")
    assert assistant.reopen(article).title == "Mill weir"


def test_the_wiki_supplies_template_data_and_a_templates_words(assistant, lab):
    lab.save("Template:Height", "{{{1}}} metres high")
    lab.save(
        "Beacon",
        "{{Infobox landmark|view=Red disc.png|view_words=The beacon, {{Height|12}}}} A beacon.",
    )
    assert assistant.open("Beacon").images[0].caption == "The beacon, 12 metres high"


def test_an_image_is_captioned_for_a_section_and_never_sees_its_caption(assistant, with_model):
    article = assistant.open("Eddystone Lighthouse")
    own, moved = (assistant.request(article, article.images[1], s) for s in (None, "Present tower"))
    assert "John Smeaton designed" in own.context.section
    assert "James Douglass designed" in moved.context.section
    other = LIGHTHOUSE.replace("Smeaton's_Tower_drawing.png]]", "A zebra in Tibet]]")
    recaptioned = assistant.read(other, "Eddystone Lighthouse", ask_wiki=True)
    first, second = (
        [(caption.text, caption.score) for caption in assistant.caption(own, own.images[1])]
        for own in (article, recaptioned)
    )
    assert first == second != []


def test_names_keep_their_letters(assistant, with_model):
    upload = Upload(FILES["Script.png"][0], description="Lech Wałęsa in São Paulo")
    captions = assistant.caption(assistant.read("He travelled widely.", "Solidarity"), upload)
    letters = {letter for caption in captions for letter in caption.text if not letter.isascii()}
    assert {"ł", "ę", "ã"} <= letters


def test_drafts_credit_other_articles_and_outlive_a_missing_file(assistant, lab, with_model):
    lab.upload({"Borrowed.png": (lighthouse(), "A tower")})  # no other test's page may use it
    lab.save("Lender", "[[File:Borrowed.png|thumb|Red]]")
    lab.save("Borrower", "[[File:Never uploaded.png|thumb]]\n[[File:Borrowed.png|thumb]]")
    article = assistant.open("Borrower")
    (_, missing), (_, captions) = assistant.draft(article, article.images)
    assert isinstance(missing, NotFoundError)
    assert [(c.text, c.credit) for c in captions if c.author == "article"] == [("Red", "Lender")]
