"""A stand-in for Wikimedia's gateway and media servers, in front of the loopback wikis."""

import json
import math
import re
import threading
from collections import Counter
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote_plus

UNIDENTIFIED_LIMIT, IDENTIFIED_LIMIT = 10, 200
THUMBNAIL_WIDTHS = (20, 40, 60, 120, 250, 330, 500, 960, 1280, 1920, 3840)
# A URL ends at a colon in its path, so all who write /wiki/User:Name share one counter.
CONTACT = re.compile(
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\[\[User:[^\]]+\]\]|\(\w+:[\w-]+; User:[\w .-]+\)"
    r"|https?://[\w.-]+(?::\d+)?(?:/[\w%./-]*)?",
    re.ASCII,
)


class Request(NamedTuple):
    site: str
    text: str
    """The path and any form, decoded."""
    client: str
    status: int


class Gateway:
    """Serves `wiki`, `commons` and `media` on three ports, and keeps each request in `log`."""

    def __init__(self, wiki_url, commons_url, clock):
        self.log = []
        self.fault = lambda site, text: None
        """May give a status, headers and a body, to be sent in place of the wiki's reply."""
        self.amend = None
        """May change the `query` of each reply of the API."""
        self._clock = clock
        self._counts = Counter()
        self._lock = threading.Lock()
        wiki, commons = (url.removeprefix("http://") for url in (wiki_url, commons_url))
        self._upstream = {"wiki": wiki, "commons": commons, "media": commons}
        self._servers = [self._server(site) for site in self._upstream]
        self.hosts = [f"127.0.0.1:{server.server_port}" for server in self._servers]
        self.wiki, self.commons, self.media = (f"http://{host}" for host in self.hosts)
        self._links = {
            f"{commons_url}/images": f"{self.media}/images",
            commons_url: self.commons,
            wiki_url: self.wiki,
        }

    def __enter__(self):
        for server in self._servers:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    @property
    def api_requests(self):
        return [request for request in self.log if request.site != "media"]

    @property
    def refusals(self):
        return [request for request in self.log if request.status == 429]

    def spend(self, agent, count):
        """Use up requests of this minute, as the editor's other tools would."""
        self._counts[client_of(agent), self._clock() // 60] += count

    def answer(self, site, request):
        form = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        text = unquote_plus(f"{request.path}&{form.decode()}")
        client = client_of(request.headers.get("User-Agent", ""))
        refusal = _media_refusal(request.path) if site == "media" else self._over_limit(client)
        reply = refusal or self.fault(site, text) or self._forward(site, request, form)
        self.log.append(Request(site, text, client, reply[0]))
        return reply

    def _over_limit(self, client):
        now = self._clock()
        with self._lock:
            self._counts[client, now // 60] += 1
            count = self._counts[client, now // 60]
        if count > (IDENTIFIED_LIMIT if client else UNIDENTIFIED_LIMIT):
            return 429, {"Retry-After": math.ceil(60 - now % 60)}, b""
        return None

    def _forward(self, site, request, form):
        upstream = HTTPConnection(self._upstream[site])
        headers = {"Content-Type": request.headers.get("Content-Type", "")}
        upstream.request(request.command, request.path, form, headers)
        with upstream.getresponse() as response:
            body = response.read()
        for link, replacement in self._links.items() if site != "media" else ():
            body = body.replace(link.encode(), replacement.encode())
        if self.amend and "/api.php" in request.path:
            reply = json.loads(body)
            self.amend(reply.get("query", {}))
            body = json.dumps(reply).encode()
        return response.status, {"Content-Type": response.getheader("Content-Type")}, body

    def _server(self, site):
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        server.answer = lambda request: self.answer(site, request)
        return server


def client_of(agent):
    """Give the contact by which the gateway counts a User-Agent's requests, if it finds one."""
    contact = CONTACT.search(agent)
    return contact[0] if contact else ""


def _media_refusal(path):
    width = re.search(r"/thumb/.*[/-](\d+)px-", path)
    if not width:
        return 429, {"Retry-After": 600}, b""
    return None if int(width[1]) in THUMBNAIL_WIDTHS else (400, {}, b"")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.answer(self)
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
