"""The JSON API, as an application to mount under /api/v1."""

from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from wiki_assist import Assistant, __version__, errors
from wiki_assist.reports import records
from wiki_assist.reports.rendering import templates
from wiki_assist.server.endpoints import ROUTES, AsLogin
from wiki_assist.server.fence import listed_origins
from wiki_assist.ui.jobs import ModelLoading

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
_EXPLAINED = (errors.AssistError, RequestValidationError, HTTPException, Exception)
LoginOf = Callable[[Request], Awaitable[str]]
"""Gives the name of a request's login, or raises `HTTPException`."""


class Health(records.Record):
    status: str
    """One of "loading", "ready" and "failed", for the models."""
    version: str


def json_api(
    assistant: Assistant, loading: ModelLoading, login_of: LoginOf, as_login: AsLogin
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
        exception_handlers=dict.fromkeys(_EXPLAINED, _failure),
    )
    for name, kind in ROUTES.items():
        _add_route(api, assistant, name, kind)

    @api.get("/health", operation_id="health")
    async def health(response: Response) -> Health:
        """Say whether the models are ready. It needs no login. If they failed, it is 503."""
        response.status_code = 503 if loading.error else 200
        return Health(status=loading.state, version=__version__)

    @api.get("/docs", include_in_schema=False)
    def docs() -> HTMLResponse:
        page = templates.get_template("api_docs.html")
        return HTMLResponse(page.render(api=api.openapi(), failures=FAILURES))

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


def _behind_login(app: ASGIApp, login_of: LoginOf, as_login: AsLogin) -> ASGIApp:
    """Check the login before a body is read."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].endswith("/health"):
            return await app(scope, receive, send)
        try:
            login = await login_of(request := Request(scope))
        except HTTPException as refusal:
            return await (await _failure(request, refusal))(scope, receive, send)
        with as_login(login):
            await app(scope, receive, send)

    return guarded


def _add_route(api: FastAPI, assistant: Assistant, name: str, kind: Any) -> None:
    said: dict[Any, Any] = {200: {"model": get_type_hints(kind.answer)["return"]}}
    for status, meaning in FAILURES.items():
        said[status] = {"model": records.Failure, "description": meaning}

    @api.post(f"/{name}", name=name, operation_id=name, description=kind.__doc__, responses=said)
    def route(asked: kind) -> Any:
        return asked.answer(assistant).as_json()


async def _failure(request: Request, error: Exception) -> Response:
    """Answer with an error's cause, as JSON."""
    status, cause, headers = 500, "The server failed. Its log has the cause.", {}
    if isinstance(error, errors.AssistError):
        status = next(status for kind, status in STATUSES.items() if isinstance(error, kind))
        cause, headers = str(error), {"Retry-After": str(RETRY_SECONDS)} if status == 429 else {}
    elif isinstance(error, HTTPException):
        status, cause, headers = error.status_code, error.detail, dict(error.headers or {})
    elif isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        status, cause = 422, "Send a JSON object, with Content-Type: application/json."
        if fields := [part for part in problem["loc"][1:] if isinstance(part, str)]:
            cause = f"{fields[0]}: {problem['msg']}."
    # A cause may quote half of a surrogate pair, which JSON can carry and UTF-8 cannot.
    return JSONResponse({"error": cause.encode(errors="replace").decode()}, status, headers)
