"""One stoppable exchange through the openai package, which takes a second to import."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import httpx2
import openai

from storyproof.drafting.providers import Provider
from storyproof.drafting.server_errors import ErrorExplainer, ServerFailure
from storyproof.workers.client import Stopped

T = TypeVar("T")

_GLANCE_SECONDS = 0.05
_CONNECT_SECONDS = 15
_LONGEST_COMPLAINT = 100_000
# The last is the package's note to itself to hand over the response unread.
_HEADERS = {"Accept": "*/*", "User-Agent": "Storyproof", "X-Stainless-Raw-Response": "stream"}


def exchange(
    provider: Provider,
    key: str,
    work: Callable[[openai.AsyncOpenAI], Awaitable[T]],
    should_stop: Callable[[], bool],
    transport: httpx2.AsyncBaseTransport | None,
) -> T:
    faults = ErrorExplainer(provider, key)

    async def talk() -> T:
        try:
            api = _open(provider, key, transport)
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            # The environment names a proxy or certificates that cannot be used.
            raise faults.unreachable() from None
        async with api:
            return await work(api)

    try:
        return _run(talk, should_stop)
    except ServerFailure as complaint:
        failure = faults.of(complaint)
    except (openai.APIConnectionError, httpx2.RequestError) as error:
        cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
        if isinstance(cause, httpx2.ReadTimeout | httpx2.WriteTimeout):
            failure = faults.timeout()
        elif isinstance(cause, httpx2.ReadError | httpx2.RemoteProtocolError | httpx2.DecodingError):
            failure = faults.broken_stream()
        else:
            failure = faults.unreachable(cause)
    # Raised out here so that it has no earlier error attached, which could show the key.
    raise failure


def _open(provider: Provider, key: str, transport: httpx2.AsyncBaseTransport | None) -> openai.AsyncOpenAI:
    async def set_headers(request: httpx2.Request) -> None:
        # The package adds headers from OPENAI_* variables whatever the address.
        if not provider.is_openai:
            request.headers = httpx2.Headers({"Host": request.url.netloc.decode(), **_HEADERS})
            if request.content:
                request.headers["Content-Type"] = "application/json"
                request.headers["Content-Length"] = str(len(request.content))
        request.headers.pop("Authorization", None)
        if key:
            request.headers["Authorization"] = f"Bearer {key}"

    if transport is None and provider.is_local:
        # With a transport of its own, the client looks for no proxy.
        transport = httpx2.AsyncHTTPTransport()
    return openai.AsyncOpenAI(
        base_url=provider.base_url,
        # Given none, the package would take the environment's.
        api_key="unused",
        max_retries=0,
        timeout=httpx2.Timeout(provider.timeout, connect=min(provider.timeout, _CONNECT_SECONDS)),
        http_client=httpx2.AsyncClient(
            transport=transport,
            follow_redirects=False,
            event_hooks={"request": [set_headers], "response": [_check_status]},
        ),
    )


async def _check_status(response: httpx2.Response) -> None:
    """The package would read an error to its end, however long."""
    if response.is_success:
        return
    body = b""
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > _LONGEST_COMPLAINT:
            break
    raise ServerFailure(response.status_code, body.decode(errors="replace"))


def _run(work: Callable[[], Awaitable[T]], should_stop: Callable[[], bool]) -> T:
    """Unlike `asyncio.run`, this does not wait for a look-up of the server's name that has stalled."""
    if should_stop():
        raise Stopped
    loop = asyncio.new_event_loop()
    task = asyncio.ensure_future(work(), loop=loop)
    try:
        while not task.done():
            loop.run_until_complete(asyncio.wait([task], timeout=_GLANCE_SECONDS))
            if should_stop():
                raise Stopped
        return task.result()
    finally:
        # Cancelling closes the connection, which is what tells the server to stop.
        while task.cancel():
            loop.run_until_complete(asyncio.wait([task], timeout=_GLANCE_SECONDS))
        loop.run_until_complete(asyncio.gather(task, return_exceptions=True))
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
