"""Download files in turn over one connection, and wait when the host asks for that."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry
from urllib3.exceptions import MaxRetryError

from whichway.base.atomic import atomic_path

log = logging.getLogger(__name__)

Check = Callable[[str, Path], bool]  # whether a path holds the file of that name

_TRIES = 3  # of a file that arrives cut short or altered
_TIMEOUT_SECONDS = 20  # of silence, not of the whole download
_LONGEST_WAIT = 120  # seconds; a host that asks for more is left alone until the next run
_TOO_MANY_REQUESTS = 429
_SERVER_ERRORS = (500, 502, 503, 504)
_RETRIES = 5  # after waits of 0, 2, 4, 8 and 16 s
_RETRIES_IF_LIMITED = 9  # a rate limit lasts minutes, and these wait for six


class DownloadError(Exception):
    """Its message goes under tables, so it names no local path."""


class _Retry(Retry):
    def increment(self, *arguments: Any, **options: Any) -> Any:
        response = options.get("response")
        is_limited = response is not None and response.status == _TOO_MANY_REQUESTS
        asked = response is not None and self.get_retry_after(response) or 0
        if asked > _LONGEST_WAIT or (len(self.history) >= _RETRIES and not is_limited):
            raise MaxRetryError(options["_pool"], "", options.get("error"))
        retry = super().increment(*arguments, **options)
        if wait := asked or (is_limited and retry.get_backoff_time()):
            log.warning("The host of a download is busy, so the next try is in %.0f s.", wait)
        return retry


def download(
    url: str, paths: Mapping[str, Path], is_right: Check, *, label: str, few: bool
) -> None:
    """Save each name under its path, up to the first failure. With `few`, each has its own bar."""
    retry = _Retry(
        _RETRIES_IF_LIMITED,
        connect=2,
        read=2,
        status_forcelist=(_TOO_MANY_REQUESTS, *_SERVER_ERRORS),
        backoff_factor=1,
        raise_on_status=False,
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        for name, path in tqdm(paths.items(), desc=label, unit="file", disable=few):
            try:
                _save(session, f"{url.rstrip('/')}/{name}", path, partial(is_right, name), few)
            except requests.RequestException as error:
                raise DownloadError(f"the download of {name} failed {_why(error)}") from None


def _save(
    session: requests.Session,
    url: str,
    path: Path,
    is_right: Callable[[Path], bool],
    bar: bool,
) -> None:
    """The session's retries end with the headers, so those of the content are ours."""
    for tries_left in reversed(range(_TRIES)):
        with session.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            try:
                with atomic_path(path) as scratch:
                    _write(response, scratch, path.name if bar else None)
                    if not is_right(scratch):
                        raise DownloadError(f"the download of {path.name} did not match its digest")
                return
            except (DownloadError, requests.RequestException):
                if not tries_left:
                    raise


def _write(response: requests.Response, path: Path, label: str | None) -> None:
    bar = tqdm(desc=label, unit="B", unit_scale=True, disable=label is None)
    with bar, path.open("wb") as file:
        for chunk in response.iter_content(2**16):
            bar.update(file.write(chunk))


def _why(error: requests.RequestException) -> str:
    if error.response is None:
        return f"({type(error).__name__})"
    if error.response.status_code != _TOO_MANY_REQUESTS:
        return f"(HTTP status {error.response.status_code})"
    return (
        "because its host limits the rate of requests (HTTP status 429): wait and run again, "
        "since finished files are kept"
    )
