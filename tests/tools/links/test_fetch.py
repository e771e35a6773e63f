import gzip
import socket
import ssl
import threading
import time

import pytest
import trustme

from dkfnd import Detector
from dkfnd.errors import PageError
from dkfnd.settings import Settings
from dkfnd.tools.links import fetch
from dkfnd.tools.links.fetch import Fetcher, is_public
from dkfnd.tools.runtime import rate_limiter
from support import ARTICLE
from support.server import Reply, Server, page


def fetcher(**settings):
    return Fetcher(Settings.of(**{"private_hosts": "127.0.0.1", **settings}))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_loopback_is_refused_by_default_however_it_is_spelt(server, host):
    with pytest.raises(PageError, match="private address"):
        Fetcher(Settings.of())(f"http://{host}:{server.server_port}/")
    assert server.requests == []


def test_which_addresses_are_public():
    private = ["10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fe80::1%2"]
    assert not any(map(is_public, [*private, "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1"]))


def test_a_redirect_to_a_private_address_is_refused(server):
    with Server() as inner:
        server.replies = [Reply(status=302, headers={"location": inner.url})]
        with pytest.raises(PageError, match="private address"):
            fetcher(private_hosts=f"127.0.0.1:{server.server_port}")(server.url)
        assert (len(server.requests), inner.requests) == (1, [])
        inner.shutdown()


@pytest.mark.parametrize(
    ("reply", "cause", "may_pass"),
    [
        (Reply(status=404), "dead", False),
        (Reply(status=503), "HTTP 503", True),
        (Reply(status=302, headers={"location": "/again"}), "redirects more", False),
        (Reply(status=302, headers={"location": "file:///story.html"}), "only http", False),
        (Reply(b"%PDF", headers={"content-type": "application/pdf"}), "not an article", False),
        (page(gzip.compress(b" " * 20_000_000), **{"content-encoding": "gzip"}), "holds over", False),
        (Reply(ARTICLE, headers={"content-type": "text/html"}, cut_after=100), "broke off", True),
    ],
)
def test_what_is_no_page_is_named(server, reply, cause, may_pass):
    server.replies = [reply]
    with pytest.raises(PageError, match=cause) as raised:
        fetcher()(server.url)
    assert raised.value.may_pass == may_pass


def test_headers_that_trickle_in_meet_the_deadline():
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def trickle():
            with listener.accept()[0] as client:
                for byte in b"HTTP/1.1 200 OK\r\nX-Slow: " + b"a" * 100:
                    try:
                        client.send(bytes([byte]))
                    except OSError:
                        return
                    time.sleep(0.1)

        threading.Thread(target=trickle, daemon=True).start()
        started = time.monotonic()
        with pytest.raises(PageError, match="did not come"):
            fetcher(link_timeout=0.5)(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    assert time.monotonic() - started < 6


def test_a_certificate_must_be_trusted_and_for_that_name(monkeypatch):
    authority, served, trusting = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("localhost").configure_cert(served)
    authority.configure_trust(trusting)
    get = fetcher(private_hosts="localhost,127.0.0.1")
    with Server(served) as server:
        server.replies = [page(ARTICLE)]
        with pytest.raises(PageError, match="certificate"):
            get(f"https://localhost:{server.server_port}/")
        monkeypatch.setattr(fetch, "_certificates", lambda: trusting)
        assert get(f"https://localhost:{server.server_port}/")[0] == ARTICLE.decode()
        with pytest.raises(PageError, match="certificate"):
            get(f"https://127.0.0.1:{server.server_port}/")
        server.shutdown()


def test_a_host_gets_a_pause_between_requests(server):
    times = []
    server.replies = [lambda _: times.append(time.monotonic()) or page(ARTICLE)]
    get = fetcher(link_seconds_apart=0.3)
    threads = [threading.Thread(target=get, args=(server.url,)) for _ in range(2)]
    for act in ("start", "join"):
        for thread in threads:
            getattr(thread, act)()
    assert times[1] - times[0] >= 0.3


def test_a_host_that_asks_for_a_longer_pause_gets_it_up_to_a_minute(server, monkeypatch):
    monkeypatch.setattr(rate_limiter, "sleep", (waits := []).append)
    server.replies = [page(ARTICLE, **{"retry-after": seconds}) for seconds in ("30", "9999")]
    get = fetcher()
    for _ in range(3):
        get(server.url)
    assert waits == pytest.approx([30, 60], abs=5)


def test_the_graph_reads_a_link_and_never_judges_a_dead_one(server):
    server.replies = [page(ARTICLE), Reply(status=404)]
    detector = Detector(search="none", private_hosts="127.0.0.1", force=True)
    read = detector.check(f"{server.url}/dam")
    assert (read.headline, read.date, read.url) == ("The dam holds", "2020-03-04", f"{server.url}/dam")
    dead = detector.check({"url": f"{server.url}/gone", "evidence": ["The dam stands."]})
    assert (dead.verdict, dead.p_fake, dead.run.incomplete) == ("error", None, False)
    assert dead.explanation.startswith("The page is unreadable: the link is dead")


def test_a_cookie_bounce_and_a_refresh_are_followed_and_the_declared_charset_believed(server):
    def bounce(request):
        if request.headers["cookie"] != "seen=1":
            return Reply(status=302, headers={"location": "/a", "set-cookie": "seen=1"})
        return page(b'<meta http-equiv="refresh" content="0; url=/b">')

    server.replies = [bounce, bounce, page("Łódź".encode("cp1250"), **{"content-type": "text/html; charset=cp1250"})]
    assert Fetcher(Settings.of(private_hosts="127.0.0.1"))(f"{server.url}/a") == ("Łódź", f"{server.url}/b")


@pytest.mark.models
@pytest.mark.parametrize(
    ("message", "opened"), [("Is this true? {}", True), ("{} my aunt sent this", True), ("Bleach cures flu {}", False)]
)
def test_a_note_that_only_points_at_a_link_opens_it(server, message, opened):
    server.replies = [Reply(status=404)]
    report = Detector(search="none", private_hosts="127.0.0.1").check(message.format(f"{server.url}/a"))
    assert (len(server.requests), report.verdict) == (opened, "error" if opened else "unverified")
