"""An export as an HTTP response."""

import tempfile
from pathlib import Path

import trio
from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from webtable.club.exports import export_to_file
from webtable.http_requests import REFUSALS, refused
from webtable.workers import WorkerPool


class ExportResponse(Response):
    """A worker writes it to a file, which lasts until it has been sent."""

    def __init__(self, workers: WorkerPool, store: Path, what: str, form: str) -> None:
        self._workers, self._store, self._what, self._form = workers, store, what, form

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        file = Path(folder.name, f"{self._what}.{self._form}")
        try:
            try:
                as_json = self._form == "json"
                await self._workers.run(export_to_file, self._store, self._what, as_json, file)
                media_type = "application/json" if as_json else "text/csv"
                response: Response = FileResponse(file, media_type=media_type, filename=file.name)
            except REFUSALS as error:
                response = refused(error)
            await response(scope, receive, send)
        finally:
            with trio.CancelScope(shield=True):  # removing a large file takes a while
                await trio.to_thread.run_sync(folder.cleanup)
