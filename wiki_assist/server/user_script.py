"""Serves the script that editors install on their wiki, and the page that says how."""

import json
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse

from wiki_assist.assistant import Assistant
from wiki_assist.reports.rendering import templates
from wiki_assist.server.fence import origin_of


def add_user_script(app: FastAPI, assistant: Assistant) -> None:
    """Neither route needs a login: they hold nothing but the app's and the wiki's addresses."""

    def script_for(request: Request) -> str:
        source = (files("wiki_assist.server") / "user_script.js").read_text("utf-8")
        return source.replace("APP_ADDRESS", json.dumps(_app_address(request, assistant)))

    @app.get("/user-script.js")
    def script(request: Request) -> Response:
        return Response(script_for(request), media_type="text/javascript")

    @app.get("/user-script")
    def installation(request: Request) -> HTMLResponse:
        common_js = f"{assistant.site.wiki.address.script('index')}?title=Special:MyPage/common.js"
        page = templates.get_template("user_script.html")
        return HTMLResponse(page.render(script=script_for(request), common_js=common_js))


def _app_address(request: Request, assistant: Assistant) -> str:
    root = assistant.settings.root_path.rstrip("/")
    if origin_of(root):
        return f"{root}/"
    scheme = request.headers.get("x-forwarded-proto", request.url.scheme)
    return f"{scheme}://{request.url.netloc}{root}/"
