"""The table console's files. It is a client of the public API like any other."""

import asyncio
from hashlib import sha256
from pathlib import Path
from typing import Any

from litestar import Request, Response, get
from litestar.exceptions import NotFoundException

from api.http.etags import is_cached

_FOLDER = Path(__file__).parents[1] / "console"

_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}

_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    # With no policy allowed to vouch for a string, the browser refuses to parse any as markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)

_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",
}

_FILES = {
    file.relative_to(_FOLDER).as_posix(): file
    for file in _FOLDER.rglob("*")
    if file.suffix in _MEDIA_TYPES
}


@get(["/", "/console/{name:path}"])
async def console(request: Request[Any, Any, Any]) -> Response[bytes]:
    """A request only picks from the list of files: no path that it gives is ever opened."""
    file = _FILES.get(request.path_params.get("name", "index.html").lstrip("/"))
    if file is None:
        raise NotFoundException
    body = await asyncio.to_thread(file.read_bytes)
    headers = _HEADERS | {"etag": f'"{sha256(body).hexdigest()[:32]}"'}
    if is_cached(request.headers.get("if-none-match"), headers["etag"]):
        return Response(b"", status_code=304, headers=headers)
    return Response(body, media_type=_MEDIA_TYPES[file.suffix], headers=headers)
