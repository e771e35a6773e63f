"""Gets a page from a public address: verified, bounded in size, time and redirects, and politely."""

import ipaddress
import socket
import ssl
import zlib
from functools import cache
from importlib.metadata import version

import httpx

from dkfnd.errors import PageError
from dkfnd.settings import Settings
from dkfnd.tools.runtime.deadline import deadline
from dkfnd.tools.runtime.rate_limiter import RateLimiter
from dkfnd.tools.runtime.retries import asked_wait
from dkfnd.tools.text.encodings import encoding_of

MAX_PAGE_BYTES = 5_000_000
MAX_REDIRECTS = 5
_LONGEST_PAUSE = 60.0
_SOON = 10
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_STATUSES = {
    401: "it asks for a login, or turns programs away",
    402: "it is behind a paywall",
    403: "the site refuses to show it",
    404: "the link is dead",
    410: "the link is dead",
    429: "the site asks for fewer requests",
    451: "it is withheld for legal reasons",
}


class Fetcher:
    """A host gets one request at a time, with a pause between them, which is longer if it asks for that."""

    def __init__(self, settings: Settings) -> None:
        self._timeout, self._apart = settings.link_timeout, settings.link_seconds_apart
        self._private = {host.casefold() for host in settings.private_hosts}
        self._agent = f"dkfnd/{version('dkfnd')}"
        self._hosts: dict[str, RateLimiter] = {}

    def __call__(self, link: str) -> tuple[str, str]:
        """The page and its final address. Raises `PageError`. Cookies last for this one link."""
        cookies = httpx.Cookies()
        try:
            url = httpx.URL(link if "://" in link else f"https://{link}")
            for _ in range(MAX_REDIRECTS + 1):
                response, body = self._get(url, cookies)
                page = page_text(body, response.headers.get("content-type"))
                onward = response.headers["location"] if response.has_redirect_location else _refreshed(page, url)
                if onward is None:
                    return page, str(url)
                url = url.join(onward)
        except (httpx.InvalidURL, UnicodeError, OverflowError):
            raise PageError("its link is not a web address") from None
        except httpx.TimeoutException:
            raise PageError(f"it did not come within {self._timeout:g} s", may_pass=True) from None
        except (httpx.HTTPError, OSError, zlib.error) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise PageError("the site's certificate cannot be verified") from None
            raise PageError("the site could not be reached, or broke off", may_pass=True) from None
        raise PageError(f"it redirects more than {MAX_REDIRECTS} times")

    def _get(self, url: httpx.URL, cookies: httpx.Cookies) -> tuple[httpx.Response, bytes]:
        *others, last = self._addresses(url)
        host = self._hosts.setdefault(url.host, RateLimiter(url.host, 1, self._apart))
        with host.turn():
            for address in others[:2]:
                try:
                    return self._request(url, address, host, cookies)
                except (httpx.ConnectError, httpx.ConnectTimeout):
                    continue
            return self._request(url, last, host, cookies)

    def _addresses(self, url: httpx.URL) -> list[str]:
        if url.scheme not in ("http", "https") or not url.host:
            raise PageError("only http and https links are fetched")
        found = socket.getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        allowed = {url.host, url.netloc.decode()} & self._private
        if not allowed and not all(map(is_public, addresses)):
            raise PageError(f"{url.host} is a private address, and is not in DKFND_PRIVATE_HOSTS")
        return addresses

    def _request(
        self, url: httpx.URL, address: str, host: RateLimiter, cookies: httpx.Cookies
    ) -> tuple[httpx.Response, bytes]:
        """Connects to the very address that was checked, so that a second look-up cannot give another."""
        headers = {"Host": url.netloc.decode(), "User-Agent": self._agent, "Accept-Encoding": "gzip"}
        # Cookies belong to the site's name, and the request goes to its address.
        cookies.set_cookie_header(by_name := httpx.Request("GET", url))
        headers |= {"Cookie": by_name.headers["cookie"]} if "cookie" in by_name.headers else {}
        with (
            deadline(self._timeout) as trace,
            httpx.Client(verify=_certificates(), trust_env=False, timeout=self._timeout) as client,
            client.stream(
                "GET",
                url.copy_with(host=address, username="", password=""),
                headers={**headers, "Accept": "text/html, application/xhtml+xml"},
                extensions={"sni_hostname": url.raw_host.decode(), "trace": trace},
            ) as response,
        ):
            cookies.extract_cookies(httpx.Response(200, headers=response.headers, request=by_name))
            if asked := asked_wait(response.headers):
                host.pause(min(asked, _LONGEST_PAUSE))
            return response, b"" if response.has_redirect_location else _body(response)


def page_text(page: bytes, content_type: str | None = None) -> str:
    """In the encoding that the reply or the page declares."""
    from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

    declared = http_content_type_encoding(content_type) or html_body_declared_encoding(page)
    return html_to_unicode(f"charset={declared or encoding_of(page)}", page)[1]


def _refreshed(page: str, url: httpx.URL) -> str | None:
    """Where a page sends its reader at once. One that reloads itself, or leaves after minutes, is the page."""
    from w3lib.html import get_meta_refresh

    seconds, onward = get_meta_refresh(page[:50_000], str(url))
    return onward if seconds is not None and seconds <= _SOON and onward != str(url) else None


def is_public(address: str) -> bool:
    """An IPv6 address that wraps an IPv4 one is judged by that."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def _body(response: httpx.Response) -> bytes:
    if (code := response.status_code) != 200:
        cause = _STATUSES.get(code, "the site gave no page")
        raise PageError(f"{cause} (HTTP {code})", may_pass=code >= 500 or code in (408, 429))
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind not in _PAGE_TYPES:
        raise PageError(f"it is not an article, but {kind[:60]}")
    # Unpacked here, because httpx would unpack a small reply into any size at all.
    unpacker = zlib.decompressobj(47) if "gzip" in response.headers.get("content-encoding", "").lower() else None
    body = bytearray()
    for chunk in response.iter_raw():
        body += unpacker.decompress(chunk, MAX_PAGE_BYTES + 1) if unpacker else chunk
        if len(body) > MAX_PAGE_BYTES:
            raise PageError(f"it holds over {MAX_PAGE_BYTES:,} bytes")
    return bytes(body)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
