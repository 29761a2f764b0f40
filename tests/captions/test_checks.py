from dataclasses import replace

import pytest

from tests.captions.cases import case_of
from wiki_assist.captions.candidates.candidate import Candidate
from wiki_assist.captions.checks import faults_of
from wiki_assist.captions.steering import Steering
from wiki_assist.evidence.evidence import gather_evidence
from wiki_assist.evidence.passages import Passage
from wiki_assist.text.context import Context

PRIZE = Context("Harbour Prize", "Winners", "Roe won the prize in 1995.", "", "Jane Roe 1964.jpg")
GIZA = Context("Giza", "Sights", "The Great Sphinx stands nearby.", "The pyramids at Giza", "A.jpg")
VILLAGE = Context("Hugier", "", "Hugier is a commune in Haute-Saône.", "Wash-house in Hugier")
CULT = Context("Thuggee", "History", "The gang seems to have been founded in 1356.", "The gang")


def described(description, **changes):
    return replace(Context("Ludlow", "History", "", description, "A.jpg"), **changes)


def faults(text, context, **changes):
    case = replace(case_of(context), **changes)
    return [
        (fault.code, text[fault.start : fault.end]) for fault in faults_of(Candidate(text), case)
    ]


@pytest.mark.parametrize(
    ("context", "text", "code", "words"),
    [
        (PRIZE, "Jane Roe, winner of the 1964 prize", "unsupported", "winner"),
        (PRIZE, "Jane Roe in 1995", "unsupported", "1995"),
        (PRIZE, "Jane Roe in Paris", "untraced", "Paris"),
        (GIZA, "The pyramids and the Great Sphinx", "unsupported", "Great Sphinx"),
        (VILLAGE, "Location of Hugier", "not-a-map", "Location of Hugier"),
        (CULT, "The gang was founded in 1356.", "unsupported", "founded in 1356"),
        (described("A barn near Clun"), "A barn in Clun", "relation", "in Clun"),
        (described("The mill, built in 1904"), "The mill in 1904", "relation", "1904"),
        (described("Tom Roe (1901–1980)"), "Tom Roe in 1980", "relation", "1980"),
        (described("Grave of Tom Roe"), "Tom Roe", "omission", "Tom"),
        (described("Tom Roe, mayor from 1936 to 1937"), "Tom Roe in 1936", "relation", "1936"),
        (
            described("Deutsch: Thomas Mann spricht vor dem Kulturbund"),
            "Thomas Mann in Kulturbund",
            "relation",
            "in Kulturbund",
        ),
        (Context("Tom Roe", image_name="Roe Street.jpg"), "Tom Roe", "unsupported", "Tom"),
        (
            described("Montage of Ludlow. The castle and the weir"),
            "The castle",
            "omission",
            "castle",
        ),
        (described("Le pont gothique de Vienne"), "Vienne", "omission", "Vienne"),
        (
            Context(
                "Tom Roe", "", "Tom Roe (2 May 1880 – 1 June 1918) was a poet.", "Tom Roe 2012"
            ),
            "Tom Roe in 2012",
            "relation",
            "2012",
        ),
        (described("A portrait formerly identified as Tom Roe"), "Tom Roe", "hedge", "Tom"),
        (described("", image_name="Roe cover.jpg"), "Roe covered", "splice", "covered"),
        (described("The funeral of Tom Roe"), "Tom Roe", "omission", "Tom"),
        (described("Plan showing the Heron at Deptford"), "The Heron", "omission", "Heron"),
        (described("Deutsch: Wohnhaus von Thomas Mann"), "Thomas Mann", "omission", "Thomas"),
        (described("View from Clee hill"), "View of Clee Hill", "relation", "View of Clee Hill"),
        (described("A portrait, possibly of Tom Roe"), "Tom Roe", "hedge", "Tom"),
        (described("Heron sinks as Tern fights"), "Tern sinks", "relation", "Tern sinks"),
        (
            described("A coin of Tom Roe. It lay on the Teme bank"),
            "Tom Roe's bank",
            "splice",
            "Roe's bank",
        ),
        (described("Isla Catalina, an island"), "Isla Catalina on Catalina", "splice", "Catalina"),
        (described("Tom Roe-Major, an actor"), "Tom Roe and Major", "splice", "Roe and Major"),
        (
            described("A photo of Tom Roe used on posters"),
            "Tom Roe used on posters",
            "relation",
            "used",
        ),
        (
            described("", image_name="Tom Roe Ann Major.jpg"),
            "Roe with Ann Major",
            "splice",
            "Roe with Ann",
        ),
        (
            described("", image_name="Clun Hall garden.jpg"),
            "Clun's garden",
            "splice",
            "Clun's garden",
        ),
        (described("", image_name="A4 Clun exit.jpg"), "A4 exiting Clun", "splice", "exiting"),
        (
            described("", image_name="Tom roe ann majorson.jpg"),
            "Tom roe ann majorson",
            "malformed",
            "majorson",
        ),
        (
            described("Roe, former ship Tern (K3) chief of boat, waves"),
            "Roe, former ship Tern, waves",
            "splice",
            "Tern, waves",
        ),
        (described("View from Clun"), "View of Clun", "relation", "View of Clun"),
        (described("A marker for Elmdale, the Roe home"), "The Roe home", "omission", "Roe"),
        (
            described("", page_title="Tom Roe", image_name="Map dot on Roe.png"),
            "Tom Roe",
            "unsupported",
            "Tom",
        ),
        (described("Roe, former Tern (K3) chief of boat"), "Roe, former Tern", "splice", "Tern"),
        (described("", image_name="For Ann 1944-2019.jpg"), "For Ann in 1944", "relation", "1944"),
        (described("Clun Old Chancel, near to Clun"), "Chancel in Clun", "relation", "in Clun"),
        (described("The mill in the 1860s"), "The mill in 1860", "untraced", "1860"),
        (described("The mill"), "Queen Victoria at the mill", "untraced", "Queen Victoria"),
        (described("I believe this to be Tom Roe"), "Tom Roe", "hedge", "Tom"),
        (described("Clun bond", page_title="Clun Castle"), "Clun Castle", "unsupported", "Castle"),
        (described("", image_name="Maler 1400 v. Chr.jpg"), "Maler, 1400", "relation", "1400"),
        (
            described("", page_title="Nubian Egypt", image_name="Egypte louvre.jpg"),
            "Nubian Egypt",
            "unsupported",
            "Nubian",
        ),
        (described("", image_name="IMG_4821.JPG"), "Ludlow", "no-evidence", "Ludlow"),
        (
            described("", section="The teams play in Wales.", image_name="Wales location map.svg"),
            "Location of teams in Wales",
            "not-a-map",
            "Location of teams",
        ),
    ],
)
def test_a_false_caption_is_marked_at_its_words(context, text, code, words):
    assert (code, words) in faults(text, context)


@pytest.mark.parametrize(
    ("context", "text"),
    [
        (PRIZE, "Jane Roe in 1964"),
        (GIZA, "A view of the pyramids"),
        (VILLAGE, "The wash-house in Hugier"),
        (described("The mill, built in 1904"), "The mill, built in 1904"),
        (described("Grave of Tom Roe"), "Tom Roe's grave"),
        (described("Roe at a concert", page_title="Tom Roe"), "Tom Roe at a concert"),
        (
            described("Clun Castle", section="Clun Castle was begun by the Normans."),
            "Clun Castle was begun by the Normans.",
        ),
    ],
)
def test_a_true_caption_passes(context, text):
    assert faults(text, context) == []


def test_the_image_encoder_decides_whether_an_unnamed_picture_is_a_map():
    context = replace(VILLAGE, description="", image_name="Hugier 70.png")
    assert faults("Location of Hugier", context, looks_like_a_map=lambda: True) == []
    assert faults("Location of Hugier", context, looks_like_a_map=lambda: False)


def test_an_authors_name_supports_only_by():
    evidence = gather_evidence(described("The weir"), (Passage("author", "Tom Roe"),))
    assert faults("The weir, by Tom Roe", GIZA, evidence=evidence) == []
    assert faults("Tom Roe at the weir", GIZA, evidence=evidence) == [("unsupported", "Tom Roe")]


def test_a_forbidden_persons_surname_is_forbidden_too():
    steering = Steering(forbid=("John Smeaton", "Plymouth Hoe"))
    steering = steering.with_surnames(case_of(GIZA).recognizer)
    assert not steering.allows("Smeaton in 1780")
    assert steering.allows("A hoe")
