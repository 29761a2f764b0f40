"""The JSON API, as an application to mount under /api/v1."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from wiki_assist import errors
from wiki_assist.assistant import Assistant
from wiki_assist.reports import records
from wiki_assist.reports.rendering import templates
from wiki_assist.server import endpoints
from wiki_assist.server.fence import listed_origins
from wiki_assist.ui.jobs import ModelLoading
from wiki_assist.version import __version__

RETRY_SECONDS = 30
STATUSES: dict[type[errors.AssistError], int] = {
    errors.InputError: 400,
    errors.NotFoundError: 404,
    errors.BusyError: 429,
    errors.WikiError: 502,
    errors.AssistError: 503,
}
"""An error takes the status of the first class that it belongs to."""
FAILURES = {
    400: "An argument cannot be used.",
    401: "The server has logins, and the request has no valid one (HTTP Basic).",
    403: "The request comes from a page whose origin the server does not list.",
    404: "The wiki has no such article, section or file.",
    413: "The request is too large.",
    422: "The body is not the JSON object that the route takes.",
    429: "The queue is full, or many wrong passwords wait. See Retry-After.",
    502: "The wiki does not answer, or refuses.",
    503: "A model or the index cannot be loaded.",
}
ROUTES: dict[str, tuple[type[endpoints.Asked], type[BaseModel]]] = {
    "caption": (endpoints.CaptionAsked, records.Captions),
    "caption_text": (endpoints.CaptionTextAsked, records.Captions),
    "check": (endpoints.CheckAsked, records.Checked),
    "review": (endpoints.ReviewAsked, records.Review),
    "suggest": (endpoints.SuggestAsked, records.SuggestedImages),
}
LoginOf = Callable[[Request], Awaitable[str | None]]


class Health(records.Record):
    status: str
    """One of "loading", "ready" and "failed", for the models."""
    version: str


def json_api(
    assistant: Assistant, loading: ModelLoading, login_of: LoginOf, as_login: endpoints.AsLogin
) -> FastAPI:
    # FastAPI's own docs pages load their scripts from another host.
    api = FastAPI(
        title="wiki-assist",
        version=__version__,
        summary="Captions, image reviews and image search for a wiki's articles.",
        docs_url=None,
        redoc_url=None,
        servers=[{"url": "."}],
        root_path_in_servers=False,
    )
    _add_routes(api, assistant, loading)
    _explain_errors(api)
    if assistant.settings.logins:
        api.add_middleware(_behind_login, login_of, as_login)
    api.add_middleware(
        CORSMiddleware,
        allow_origins=listed_origins(assistant.settings),
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Content-Type"],
        expose_headers=["Retry-After"],
    )
    return api


def _behind_login(app: ASGIApp, login_of: LoginOf, as_login: endpoints.AsLogin) -> ASGIApp:
    """Check the login before a body is read."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].endswith("/health"):
            return await app(scope, receive, send)
        try:
            if not (login := await login_of(Request(scope))):
                challenge = {"WWW-Authenticate": 'Basic realm="wiki-assist", charset="UTF-8"'}
                raise HTTPException(
                    401, "Log in with this server's own name and password.", challenge
                )
        except HTTPException as refusal:
            answer = _failure(refusal.status_code, refusal.detail, refusal.headers)
            return await answer(scope, receive, send)
        with as_login(login):
            await app(scope, receive, send)

    return guarded


def _add_routes(api: FastAPI, assistant: Assistant, loading: ModelLoading) -> None:
    def add(name: str, kind: Any, answer: type[BaseModel]) -> None:
        responses: dict[int | str, dict[str, Any]] = {200: {"model": answer}}
        for status, meaning in FAILURES.items():
            responses[status] = {"model": records.Failure, "description": meaning}

        @api.post(
            f"/{name}", name=name, operation_id=name, description=kind.__doc__, responses=responses
        )
        def route(asked: kind) -> Any:
            return asked.answer(assistant).as_json()

    for name, (kind, answer) in ROUTES.items():
        add(name, kind, answer)

    @api.get("/health", operation_id="health")
    async def health(response: Response) -> Health:
        """Say whether the models are ready. It needs no login. If they failed, it is 503."""
        response.status_code = 503 if loading.error else 200
        return Health(status=loading.state, version=__version__)

    @api.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        page = templates.get_template("api_docs.html")
        return HTMLResponse(page.render(api=api.openapi(), failures=FAILURES))


def _explain_errors(api: FastAPI) -> None:
    @api.exception_handler(errors.AssistError)
    def refused(request: Request, error: errors.AssistError) -> Response:
        status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
        retry = {"Retry-After": str(RETRY_SECONDS)} if status == 429 else None
        return _failure(status, str(error), retry)

    @api.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        if not (path := [part for part in problem["loc"][1:] if isinstance(part, str)]):
            return _failure(422, "Send a JSON object, with Content-Type: application/json.")
        return _failure(422, f"{'.'.join(path)}: {problem['msg']}.")

    @api.exception_handler(HTTPException)
    def unrouted(request: Request, error: HTTPException) -> Response:
        return _failure(error.status_code, error.detail, error.headers)

    @api.exception_handler(Exception)
    def broken(request: Request, error: Exception) -> Response:
        return _failure(500, "The server failed. Its log has the cause.")


def _failure(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    # A cause may quote half of a surrogate pair, which JSON can carry and UTF-8 cannot.
    return JSONResponse({"error": cause.encode(errors="replace").decode()}, status, headers)
