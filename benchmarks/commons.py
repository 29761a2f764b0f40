"""A stand-in for Wikipedia and Commons on loopback, with a file for each of about 100,000 rows.

MediaWiki would need hours to import so many. This answers the requests of a search in the same
shapes, as a wiki with CirrusSearch and without Wikidata does.
"""

import hashlib
import json
import threading
import zlib
from collections.abc import Callable, Sequence
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from training.rivals import Commons, File, Use
from wiki_assist.models.backend import Backend
from wiki_assist.models.interfaces import Vector
from wiki_assist.search.ranking import unit
from wiki_assist.vision.embedder import Embedder
from wiki_assist.wikitext.escaping import literal

_SITE = {
    "general": {"articlepath": "/wiki/$1", "case": "first-letter", "lang": "en"},
    "extensions": [{"name": "CirrusSearch"}],
}


def digest_of(name: str) -> str:
    return hashlib.sha1(name.encode(), usedforsecurity=False).hexdigest()


class StandInWiki(HTTPServer):
    """With `shows_uses` off, no file is in any article, as most of Commons' are in none."""

    def __init__(self, commons: Commons, shows_uses: bool = True) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = 0
        self._commons, self._shows_uses = commons, shows_uses
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, asked: dict[str, str]) -> dict[str, Any]:
        self.requests += 1
        if "meta" in asked:
            return _SITE
        if words := asked.get("srsearch"):
            names = self._commons.search(words.split(" ", 2)[2], int(asked["srlimit"]))
            return {"search": [{"title": f"File:{name}"} for name in names]}
        titles = filter(None, asked.get("titles", "").split("|"))
        return {"pages": [{"title": title, **self._page(title, asked["prop"])} for title in titles]}

    def _page(self, title: str, part: str) -> dict[str, Any]:
        file = self._commons.files.get(title.removeprefix("File:"))
        if file and part == "imageinfo":
            metadata = {"ImageDescription": file.description, "LicenseShortName": "CC0"}
            info = {"sha1": digest_of(file.name), "thumburl": f"{self.url}/{quote(file.name)}"}
            extra = {key: {"value": value} for key, value in metadata.items()}
            return {"imageinfo": [{**info, "width": 800, "height": 600, "extmetadata": extra}]}
        if file and part == "fileusage" and self._shows_uses:
            return {"fileusage": [{"title": use.query.title} for use in file.uses]}
        if part == "revisions" and (uses := self._commons.articles.get(title)):
            text = "\n".join(f"[[File:{use.file}|thumb|{literal(use.caption)}]]" for use in uses)
            main = {"content": text, "contentmodel": "wikitext"}
            return {"revisions": [{"revid": 1, "slots": {"main": main}}]}
        return {}


class _Handler(BaseHTTPRequestHandler):
    server: StandInWiki

    def do_GET(self) -> None:
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        asked = dict(parse_qsl(form or urlsplit(self.path).query))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"query": self.server.answer(asked)}).encode())

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, *_: object) -> None:
        pass


class StandInPixels(Embedder):
    """Embeds a file's own picture, or else mixes three of `pictured` whose words are most like its.

    Noise keeps two such mixtures from folding into one.
    """

    def __init__(self, name: str, commons: Commons, pictured: Sequence[Use]) -> None:
        super().__init__(name, Backend())
        self._files = {f"thumbnail of {digest_of(n)}": file for n, file in commons.files.items()}
        self._pictured = list({use.file: use for use in pictured if use.image}.values())
        self._words = TfidfVectorizer(stop_words="english", sublinear_tf=True)
        self._texts = self._words.fit_transform(
            f"{use.file} {use.caption} {use.query.topic} {use.query.body[:300]}"
            for use in self._pictured
        ).T.tocsr()
        self._vectors = np.stack([self._real(use) for use in self._pictured])

    def embed_file(self, digest: str, read: Callable[[], bytes]) -> Vector:
        if not (file := self._files.get(digest)):
            return super().embed_file(digest, read)
        own = next((use for use in file.uses if use.image), None)
        return self._real(own) if own else self._stand_in(file)

    def _real(self, use: Use) -> Vector:
        assert use.image
        return self.embed_bytes(use.image.read_bytes())

    def _stand_in(self, file: File) -> Vector:
        text = f"{file.words} {file.description} {file.uses[0].query.topic}"
        likeness = (self._words.transform([text]) @ self._texts).toarray()[0]
        mixture = unit(self._vectors[np.argsort(-likeness)[:3]].mean(0))
        noise = np.random.default_rng(zlib.crc32(file.name.encode())).normal(size=len(mixture))
        return unit(mixture + 0.4 * unit(noise.astype("f")))
