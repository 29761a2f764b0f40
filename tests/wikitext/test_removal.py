"""What a removal, a move or a replacement leaves behind."""

import random

import pytest

from benchmarks.edit_safety import shape_of
from wiki_assist import InputError, Origin, PendingEdit
from wiki_assist.editing.planning import plan_replacement
from wiki_assist.wikitext.page import Page


def with_images(text):
    """Write @ as a thumbnail, and % as a picture in the line."""
    forms = {"@": "[[File:{}.jpg|thumb|Words]]", "%": "[[File:{}.jpg|90px]]"}
    return "".join(forms[c].format(n) if c in forms else c for n, c in enumerate(text))


def without(page, images):
    pending = PendingEdit()
    for image in images:
        pending = pending.remove(page, image)
    return pending.resolve(page)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A.\n@\n@\nB.", "A.\n\nB."),
        ("A.\n@@\nB.", "A.\n\nB."),
        ("A.\n@ @ B.", "A.\n\nB."),
        ("A.@\nB.", "A.\n\nB."),
        ("A.\n%\n%\nB.", "A.\nB."),
        ("A.\n\n@\n\n@\n\nB.", "A.\n\nB."),
        (
            "A.{{sfn|a\n|b}}\n@<!-- c -->\n{{lang|fr|B}}.",
            "A.{{sfn|a\n|b}}\n<!-- c -->\n\n{{lang|fr|B}}.",
        ),
        ("@<!-- c --> B.", "<!-- c -->B."),
        (" @ B.", "B."),
        ("@* B.", "<nowiki/>* B."),
        ("== A ==\n{{Main|A}}\n@\n@\nB.", "== A ==\n{{Main|A}}\nB."),
        ("* A\n@\n* B", "* A\n* B"),
    ],
)
def test_neighbours_leave_the_paragraphs_as_they_were(before, after):
    page = Page(with_images(before))
    assert without(page, page.images).wikitext == after


def test_any_set_of_removals_and_moves_renders_the_same_paragraphs(lab):
    chance, pairs = random.Random(0), []
    for _ in range(60):
        runs = [
            "@",
            "@",
            "%",
            "@@",
            "@ @",
            "@\n@",
            "@\n\n%",
            "@<!-- c -->",
            " @",
            "@\n<!-- c -->\n@",
        ]
        ends = ["\n", "\n", "\n\n", "", " "]
        text = "Start.\n== One ==\n"
        for word in ("Alpha.", "Beta.", "Gamma."):
            before, after = chance.choice(
                [("\n", end) for end in ends] + [(end, "\n") for end in ends]
            )
            text += word + before + chance.choice(runs) + after
        page, pending = Page(with_images(f"{text}Delta.\n== Two ==\nEnd.")), PendingEdit()
        for image in page.images:
            if (fate := chance.random()) < 0.5:
                pending = pending.remove(page, image)
            elif fate < 0.8:
                pending = pending.move(page, image, page.sections[2])
        pairs.append((page.wikitext, pending.resolve(page).wikitext))
    html = lab.render(
        "__NOTOC__\n" + "\n<hr>\n".join(text for pair in pairs for text in pair)
    ).split("<hr />")
    shapes = list(map(shape_of, html))
    assert [pair for n, pair in enumerate(pairs) if shapes[2 * n] != shapes[2 * n + 1]] == []


@pytest.mark.parametrize("frame", ["{{Stack|@@}}", "{{center|1=<div>%</div>}}", "{{Bild|Text|%}}"])
def test_no_empty_frame_is_left(frame):
    page = Page(with_images(frame))
    with pytest.raises(InputError, match="empty frame"):
        without(page, page.images)


def test_a_template_with_other_content_stays_and_an_empty_cell_is_named():
    page = Page(with_images("{{Quote box|quote=% Words}}\n{|\n| %\n| Text\n|}"))
    result = without(page, page.images)
    assert result.wikitext == "{{Quote box|quote= Words}}\n{|\n| \n| Text\n|}"
    assert list(result.losses.values()) == [["Leaves an empty cell in its table."]]


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [
        ("[[File:A.jpg|thumb|link=Ann Roe|left]]", "[[File:N.jpg|thumb|left]]", "link=Ann Roe"),
        ("[[File:A.pdf|page=12|thumb]]", "[[File:N.jpg|thumb]]", "page=12"),
        ("[[File:A.jpg|thumb=Small.jpg]]", "[[File:N.jpg|thumb]]", "Small.jpg"),
        (
            "{{Multiple image|image1=A.jpg|link1=Roe|image2=B.jpg|link2=Doe}}",
            "{{Multiple image|image1=N.jpg|link1=|image2=B.jpg|link2=Doe}}",
            "Roe",
        ),
        (
            "{{Infobox book|image=A.jpg|author=Doe|image_credit=Roe}}",
            "{{Infobox book|image=N.jpg|author=Doe|image_credit=}}",
            "Roe",
        ),
        (
            "{{Infobox x|image=[[File:A.jpg|99px]]<br><small>[[Roe]] in 1987</small>|a=b}}",
            "{{Infobox x|image=[[File:N.jpg|99px]]<br><small></small>|a=b}}",
            "[[Roe]] in 1987",
        ),
        ("{|\n|[[File:A.jpg|99px]]<br/>Roe||5\n|}", "{|\n|[[File:N.jpg|99px]]<br/>||5\n|}", "Roe"),
    ],
)
def test_what_belongs_to_the_old_picture_goes_with_it_and_is_named(before, after, named):
    page = Page(before)
    plan = plan_replacement(page, page.images[0], "N.jpg")
    result = PendingEdit().place(page, plan.image).resolve(page)
    assert result.wikitext == after
    assert named in plan.note and named in str(result.losses)


@pytest.mark.parametrize(
    "wikitext",
    [
        "{{Annotated image|image=A.jpg|annotations={{Annotation|5|9|Roe}}}}",
        "{{Infobox x|image={{CSS image crop|Image=A.jpg|oTop=5}}}}",
        "<imagemap>\nFile:A.jpg|thumb\nrect 0 0 9 9 [[Roe]]\n</imagemap>",
    ],
)
def test_a_cropped_or_marked_picture_is_not_replaced(wikitext):
    page = Page(wikitext)
    with pytest.raises(InputError, match="cropped or has marks"):
        plan_replacement(page, page.images[0], "N.jpg")


def test_a_caption_that_comes_to_end_in_a_web_link_keeps_it(lab):
    caption = "[[A]] at the [http://example.org museum]"
    page = Page(f"[[File:A.jpg|thumb|{caption}.]]\n[[File:B.jpg|thumb|{caption}|300px]]")
    pending = PendingEdit().accept(page, page.images[0], "caption", caption, Origin())
    wikitext = pending.set_size(page, page.images[1], None).resolve(page).wikitext
    assert lab.render(wikitext).count(">museum</a>") == 2
    assert pending.resolve(Page(wikitext)).saved
