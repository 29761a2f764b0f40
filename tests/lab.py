"""A real MediaWiki and its commons on loopback, with the pages that the tests share."""

import json
import os
import socket
import struct
import subprocess
import tempfile
import zlib
from functools import cached_property
from pathlib import Path

import mwclient

from tests.pictures import encoded, lighthouse

SCRIPT = Path(__file__).with_name("wiki-up.sh")
# Each checkout has its own, so that two may run their tests at once.
FOLDER = Path(tempfile.gettempdir(), f"wiki-assist-tests-{zlib.crc32(bytes(SCRIPT)):x}")
PASSWORD = "loopback-only-password"

LIGHTHOUSE = """\
The '''Eddystone Lighthouse''' stands on the Eddystone Rocks, south-west of [[Plymouth]]. \
Four towers have marked the reef since 1698.<ref>A pilot book.</ref>
[[File:Eddystone Lighthouse at dusk.png|thumb|The light at dusk]]

== Smeaton's Tower ==
The civil engineer [[John Smeaton]] designed the third tower, which was lit in 1759. \
He shaped it like the trunk of an oak and dovetailed its granite blocks.
[[File:Smeaton's Tower drawing.png|thumb|left|Smeaton's_Tower_drawing.png]]

== Move to Plymouth Hoe ==
The sea wore away the rock under the tower. Its upper part was rebuilt on [[Plymouth Hoe]] \
as a memorial, and opened in 1884.

== Present tower ==
James Douglass designed the fourth tower, finished in 1882. [[Trinity House]] operates it.
[[File:Douglass tower drawing.png|thumb|left|The [[Trinity House]] tower.<ref>A list.</ref>]]
"""
_MIDI = (
    b"MThd" + struct.pack(">IHHH", 6, 0, 1, 96) + b"MTrk" + struct.pack(">I", 4) + b"\0\xff\x2f\0"
)
FILES = {
    "Eddystone Lighthouse at dusk.png": (
        encoded(lighthouse("#f3b27a", "#4a4340", "#8d8d8d")),
        "The Eddystone Lighthouse at dusk, drawn from the sea.",
    ),
    "Smeaton's Tower drawing.png": (
        encoded(lighthouse()),
        "Drawing of Smeaton's Tower, a red and white lighthouse on Plymouth Hoe in Devon.",
    ),
    "Douglass tower drawing.png": (
        encoded(lighthouse("#d5dde3", "#55504c", "#9a9a9a")),
        "Drawing of the granite tower built by James Douglass on the Eddystone Rocks.",
    ),
    "Script.png": (
        encoded(lighthouse("#000")),
        "A tower <nowiki><script>window.hacked=1</script> <img src=x onerror=window.hacked=1> "
        "${window.hacked=1} {{value}}</nowiki>",
    ),
    "Foghorn.mid": (_MIDI, "A foghorn."),
    "Tower icon.png": (encoded(lighthouse().crop((0, 500, 40, 540))), "A lighthouse."),
    **{
        f"Smeaton's Tower {name}.png": (
            encoded(lighthouse(sky)),
            f'A lighthouse.<span data-meta="{field}">{value}</span>',
        )
        for name, sky, field, value in [
            ("poster", "#fcc", "NonFree", "true"),
            ("dream", "#cfc", "Categories", "AI-generated lighthouses"),
            ("copy", "#ccf", "DeletionReason", "Copied from a book"),
        ]
    },
}
NEVER_OFFERED = {
    "Smeaton's Tower poster.png": "non-free",
    "Smeaton's Tower dream.png": "AI-generated",
    "Smeaton's Tower copy.png": "nominated for deletion",
    "Tower icon.png": "icon",
}
TOPIC = """\
A lighthouse is a tower that warns ships.
[[File:Eddystone Lighthouse at dusk.png|thumb|At dusk]]

== Smeaton's Tower ==
{{Main|John Smeaton}}
The engineer John Smeaton built a red and white lighthouse, which now stands on Plymouth Hoe.
"""
SHAPES = """\
{{Short description|A watermill}}
{{Hatnote|For the village, see [[Carrow]].}}
{{Infobox mill
| name = Carrow Mill
| country = Wickshire
| owners = {{Plainlist|
* Ann Roe
* Tom Roe
}}
}}
{{Sidebar|title=Mills|content=
* [[Windmill]]
* [[Watermill]]
* [[Tide mill]]
}}
'''Carrow Mill''' is a watermill.

== History ==
{{More footnotes needed|section}}
{{Main|History of Carrow}}
{{Multiple image|image1=Douglass tower drawing.png|image2=Smeaton's Tower drawing.png\
|footer=The old tower (left) and the new (right)}}
It was built in 1790.

== Place ==
{{Location map|label=Carrow Mill|caption=The mill in Wickshire}}
[[File:Red disc.png|thumb|left|The millstone]]
It stands by a weir.

== Views ==
{{Photomontage|photo1a=Blue disc.jpg|photo1b=Grün & disc.png|text=Two stones}}
"""
"""An article with the templates that real ones have."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _client(url):
    return mwclient.Site(
        url.removeprefix("http://"),
        scheme="http",
        max_retries=0,
        force_login=False,
        connection_options={"timeout": 300},  # a busy machine is slow to save a long page
    )


class Lab:
    def __init__(self):
        port, commons_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.commons_url = f"http://127.0.0.1:{commons_port}"
        self._environment = os.environ | {
            "MWLAB": str(FOLDER),
            "WIKI_PORT": str(port),
            "COMMONS_PORT": str(commons_port),
        }

    def script(self, *arguments, **environment):
        command = ["bash", SCRIPT, *arguments]
        done = subprocess.run(command, env=self._environment | environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    def start(self):
        self.script("reset")
        with tempfile.TemporaryDirectory() as folder:
            for name, (data, description) in FILES.items():
                page = f"description={{{{en|1={description}}}}}|date=2026|author=wiki-assist"
                page += "|source=Own work"
                Path(folder, name).write_bytes(data)
                category = "[[Category:Lab towers]]" * name.endswith(".png")
                Path(folder, f"{name}.txt").write_text(
                    f"{{{{Information|{page}}}}}{{{{Cc-zero}}}}{category}"
                )
            self.script("files", folder)
        self.site = _client(self.url)
        self.commons = _client(self.commons_url)
        self.site.login("Editor", PASSWORD)
        self.save("Eddystone Lighthouse", LIGHTHOUSE)

    @cached_property
    def admin(self):
        site = _client(self.url)
        site.login("Admin", PASSWORD)
        return site

    def save(self, title, wikitext):
        """As the account Editor."""
        self.site.pages[title].edit(wikitext, "test")

    def upload(self, files):
        """Put files on the commons, each given as its picture and its page's wikitext."""
        with tempfile.TemporaryDirectory() as folder:
            for name, (picture, page) in files.items():
                picture.save(Path(folder, name))
                Path(folder, f"{name}.txt").write_text(page)
            self.script("files", folder)

    def save_entity(self, name, entity):
        """Give the Wikibase stand-in an item, such as "Q1", or a file's data, as "File:A.png"."""
        self.commons.pages[f"Entity/{name}"].edit(json.dumps(entity, indent=1), "test")

    def give_picture(self, title, item, file):
        """Give a page an item with a picture, which `{{Infobox mill}}` shows. Save it after."""
        claim = {"mainsnak": {"datavalue": {"value": file}}}
        label = {"en": {"language": "en", "value": title}}
        self.save_entity(item, {"labels": label, "claims": {"P18": [claim]}})
        self.save(f"Project:Item/{title}", item)

    def text(self, title):
        return self.site.pages[title].text(cache=False)

    def render(self, wikitext):
        """The HTML, after the changes that saving makes."""
        reply = self.site.post("parse", text=wikitext, contentmodel="wikitext", pst=1, prop="text")
        return reply["parse"]["text"]["*"]
