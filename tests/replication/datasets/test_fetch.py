import hashlib
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from whichway.base.errors import InputError
from whichway.replication.datasets.fetch import Source, fetch, matches, read_digests

CONTENT = b"hello\n"
DIGEST = hashlib.sha256(CONTENT).hexdigest()
BLOB_ID = "git:ce013625030ba8dba906f756967f9e9ca394464a"  # echo hello | git hash-object --stdin


class Handler(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn, and then the right one."""

    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers.pop(0) if self.server.answers else "right"
        status, _, wait = answer.partition(" after ")
        self.send_response({"absent": 404, "limited": 429, "down": 503}.get(status, 200))
        if wait:
            self.send_header("Retry-After", wait)
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()
        self.wfile.write({"truncated": CONTENT[:3], "wrong": CONTENT.upper()}.get(answer, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answers, server.waits = [], [], []
        clock = SimpleNamespace(sleep=server.waits.append, time=time.time)
        monkeypatch.setattr("urllib3.util.retry.time", clock)
        server.url = f"http://127.0.0.1:{server.server_port}/files"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def mirror_with(folder, content):
    (folder / "mirror" / "set").mkdir(parents=True)
    (folder / "mirror" / "set" / "a.txt").write_bytes(content)
    return folder / "mirror"


@pytest.mark.parametrize("digest", [DIGEST, BLOB_ID])
def test_a_bad_download_is_tried_again_and_a_good_one_is_not(server, tmp_path, digest):
    server.answers += ["truncated", "wrong"]
    for _ in range(2):
        fetch(Source("set", server.url, {"a.txt": digest}), tmp_path, mirror=None, download=True)
    assert server.asked == ["/files/a.txt"] * 3
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.txt": CONTENT}


@pytest.mark.parametrize("digest", [DIGEST, BLOB_ID])
@pytest.mark.parametrize(
    ("answer", "why"), [("truncated", "failed"), ("wrong", "its digest"), ("absent", "404")]
)
def test_a_bad_file_is_never_kept(server, tmp_path, digest, answer, why):
    server.answers += [answer] * 3
    (tmp_path / "a.txt").write_bytes(b"left by an older version")
    reason = fetch(
        Source("set", server.url, {"a.txt": digest}), tmp_path, mirror=None, download=True
    )
    assert re.search(f"{why}.*put a.txt .* folder set of a mirror", reason)
    assert not list(tmp_path.iterdir())


def test_a_host_that_limits_the_rate_is_waited_for(server, tmp_path):
    server.answers += ["limited after 7", "limited after 30", "right", "down", "limited"]
    source = Source("set", server.url, dict.fromkeys("ab", DIGEST))
    assert fetch(source, tmp_path, mirror=None, download=True) == ""
    assert server.waits == [7, 30, 2]
    assert [(tmp_path / name).read_bytes() for name in "ab"] == [CONTENT] * 2


@pytest.mark.parametrize("refusals", [["limited after 1"] * 10, ["limited after 3600"]])
def test_a_limit_that_lasts_says_to_wait_and_the_next_run_goes_on(server, tmp_path, refusals):
    server.answers += ["right", *refusals]
    source = Source("set", server.url, dict.fromkeys("ab", DIGEST))
    reason = fetch(source, tmp_path, mirror=None, download=True)
    assert re.search("429.*wait and run again.*put b from", reason)
    assert sum(server.waits) == len(refusals) - 1
    assert fetch(source, tmp_path, mirror=None, download=True) == ""
    assert server.asked == ["/files/a"] + ["/files/b"] * (len(refusals) + 1)


@pytest.mark.parametrize(("answer", "least", "most"), [("limited", 300, 600), ("down", 10, 60)])
def test_a_limit_of_no_stated_length_is_waited_for_longer_than_a_broken_host(
    server, tmp_path, answer, least, most
):
    server.answers += [answer] * 50
    assert fetch(Source("set", server.url, {"a": DIGEST}), tmp_path, mirror=None, download=True)
    assert least <= sum(server.waits) <= most


def test_the_second_address_supplies_what_the_first_lacks(server, tmp_path):
    server.answers += ["right", "absent"]
    source = Source("set", server.url, dict.fromkeys("abc", DIGEST), f"{server.url}-2/")
    assert fetch(source, tmp_path, mirror=None, download=True) == ""
    assert server.asked == ["/files/a", "/files/b", "/files-2/b", "/files-2/c"]


def test_every_shipped_address_names_a_commit():
    datasets = yaml.safe_load((Path(__file__).parents[3] / "config/config.yaml").read_text())
    parts = [
        e.get(part, {}) for e in datasets["datasets"].values() for part in ("download", "weights")
    ]
    urls = [part[key] for part in parts for key in ("url", "second_url") if key in part]
    assert urls
    assert [url for url in urls if not re.search("/[0-9a-f]{40}/", url)] == []


def test_only_what_the_mirror_lacks_is_downloaded(server, tmp_path):
    source = Source("set", server.url, dict.fromkeys(["a.txt", "b", "c", "d"], DIGEST))
    fetch(source, tmp_path / "raw", mirror=mirror_with(tmp_path, CONTENT), download=True)
    assert server.asked == ["/files/b", "/files/c", "/files/d"]
    assert (tmp_path / "raw" / "a.txt").read_bytes() == CONTENT


def test_offline_a_spoilt_mirror_is_named_and_nothing_is_asked(server, tmp_path):
    source, mirror = Source("set", server.url, {"a.txt": DIGEST}), mirror_with(tmp_path, b"hell")
    reason = fetch(source, tmp_path / "raw", mirror=mirror, download=False)
    assert re.search("mirror's a.txt did not match.*switched off", reason)
    assert not server.asked
    assert not (tmp_path / "raw" / "a.txt").exists()


def test_a_full_disk_is_an_error_and_not_an_absent_data_set(server, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("whichway.base.atomic.os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        fetch(Source("set", server.url, {"a.txt": DIGEST}), tmp_path, mirror=None, download=True)


def test_a_list_of_digests_cannot_name_a_file_elsewhere(tmp_path):
    (tmp_path / "list").write_text(f"{DIGEST}  ../a.txt\n")
    with pytest.raises(InputError, match="line 1"):
        read_digests(tmp_path / "list")


def test_the_shipped_digests_are_those_of_the_public_files(mirror):
    lists = (Path(__file__).parents[3] / "config" / "digests").glob("*.txt")
    at_hand = [each for each in lists if (mirror / each.stem).is_dir()]
    assert at_hand
    for each in at_hand:
        for name, digest in read_digests(each).items():
            assert matches(mirror / each.stem / Path(name).name, digest), (each.stem, name)


def test_a_name_keeps_its_folders_and_colons_only_in_the_address(server, tmp_path):
    source = Source("set", server.url, {"inner/start:0.p": DIGEST})
    assert fetch(source, tmp_path, mirror=None, download=True) == ""
    assert server.asked == ["/files/inner/start:0.p"]
    assert [path.name for path in tmp_path.iterdir()] == ["start_0.p"]
