import hashlib
import io
import shutil
import ssl
import subprocess
import sys
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mixtron import InputError
from mixtron.sources import local
from mixtron.sources.fetch import fetch
from mixtron.sources.registry import Dataset

FILES = {"train.txt": b"a O\n", "part_1.txt": b"b O\n", "part_2.txt": b"c O\n"}
SUMS = {"train.txt": b"a O\n", "part_*.txt": b"b O\nc O\n"}


def dataset(url="http://127.0.0.1:9/toy.zip", sums=SUMS):
    files = {name: hashlib.sha256(content).hexdigest() for name, content in sums.items()}
    return Dataset(terms="free", credit="nobody", url=url, in_nltk=True, files=files)


def zipped(files=FILES):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"../toy/{name}", content)
    return buffer.getvalue()


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that were to be slept, and were not."""
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    return pauses


@pytest.fixture
def fetched(tmp_path, monkeypatch, pauses):
    monkeypatch.setattr(local, "nltk_folders", lambda: [tmp_path / "nltk"])
    monkeypatch.setenv("MIXTRON_DATA", f"{tmp_path / 'nothing'}:{tmp_path / 'data'}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def fetched(sources, **datasets):
        monkeypatch.setenv("MIXTRON_SOURCES", sources)
        fetch(datasets, tmp_path / "out")
        return left_behind(tmp_path)

    return fetched


def left_behind(tmp_path):
    paths = (path for path in (tmp_path / "out").rglob("*") if path.name != ".lock")
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def server():
    """Answers each request with the next of `answers`: a status, bytes, or bytes cut short.

    Status 429 asks for a pause of 37 seconds.
    """
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answer = answers.pop(0)
            if isinstance(answer, int):
                self.send_response(answer)
                if answer == 429:
                    self.send_header("Retry-After", "37")
                return self.end_headers()
            body, promised = answer if isinstance(answer, tuple) else (answer, len(answer))
            self.send_response(200)
            self.send_header("Content-Length", promised)
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}/", answers
        http.shutdown()


@pytest.mark.parametrize(
    "place",
    [
        "data/toy.zip",
        "data/panel/toy.zip",
        "data/toy",
        "data",
        "nltk/corpora/toy.zip",
        "nltk/corpora/toy",
    ],
)
def test_local_copies_zipped_or_unpacked(fetched, write, place):
    for name, content in {"": zipped()}.items() if place.endswith("zip") else FILES.items():
        write(content, f"{place}/{name}")
    assert fetched("local", toy=dataset()) == FILES


def test_a_wrong_local_copy_is_passed_over_for_the_download(fetched, write, server, caplog):
    write(zipped(FILES | {"part_2.txt": b"changed"}), "data/toy.zip")
    url, answers = server
    answers.append(zipped())
    assert fetched("local,url", toy=dataset(url + "toy.zip")) == FILES
    assert "part_*.txt has the wrong checksum" in caplog.text


def test_downloads_are_retried_and_then_not_repeated(fetched, server):
    url, answers = server
    answers += [503, (zipped()[:20], 500), zipped()]
    for _ in range(2):
        assert fetched("url", toy=dataset(url + "toy.zip")) == FILES
    assert not answers


def test_a_server_that_asks_for_a_pause_gets_it(fetched, server, pauses):
    url, answers = server
    answers += [429, zipped()]
    assert fetched("url", toy=dataset(url + "toy.zip")) == FILES
    assert pauses == [37]


def test_a_server_that_keeps_failing_is_asked_three_times(fetched, server):
    url, answers = server
    answers += [503] * 4
    with pytest.raises(InputError, match="503"):
        fetched("url", toy=dataset(url + "toy.zip"))
    assert answers == [503]


def test_a_transfer_that_keeps_breaking_is_tried_three_times(fetched, server):
    url, answers = server
    answers += [(zipped()[:20], 500)] * 4
    with pytest.raises(InputError, match="Connection broken"):
        fetched("url", toy=dataset(url + "toy.zip"))
    assert len(answers) == 1


@pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl")
def test_an_untrusted_certificate_is_named_as_the_cause(fetched, tmp_path, pauses):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as https:
        https.socket = context.wrap_socket(https.socket, server_side=True)
        threading.Thread(target=https.handle_request, daemon=True).start()
        with pytest.raises(InputError, match=r"certificate verify failed.*REQUESTS_CA_BUNDLE"):
            fetched("url", toy=dataset(f"https://127.0.0.1:{https.server_port}/toy.zip"))
    assert not pauses


def test_plain_files_are_downloaded_one_by_one(fetched, server):
    url, answers = server
    answers += FILES.values()
    assert fetched("url", toy=dataset(url, FILES)) == FILES


def test_files_of_one_name_in_different_folders_are_kept_apart(fetched, server, tmp_path):
    url, answers = server
    sums = {"hau/train.txt": b"a O\n", "ibo/train.txt": b"b O\n"}
    answers += sums.values()
    fetched("url", toy=dataset(url, sums))
    assert {name: (tmp_path / "out/toy" / name).read_bytes() for name in sums} == sums


def test_when_all_fail_one_message_says_what_to_put_where(fetched, server, tmp_path):
    url, answers = server
    answers += [zipped(FILES | {"train.txt": b"wrong"}), 404]
    with pytest.raises(InputError) as error:
        fetched("local,url", toy=dataset(url + "toy.zip"), other=dataset(url, FILES))
    for part in (
        str(tmp_path / "nothing"),
        "toy.zip",
        "wrong checksum",
        "part_2.txt",
        "404",
        "demo.yaml",
    ):
        assert part in str(error.value)
    assert not left_behind(tmp_path)


def test_conda_runs_once_for_all_in_a_private_cache(fetched, write, tmp_path, monkeypatch):
    client = f"""#!{sys.executable}
import os, pathlib, sys
prefix = pathlib.Path(sys.argv[sys.argv.index("--prefix") + 1])
assert (cache := pathlib.Path(os.environ["CONDA_PKGS_DIRS"])).parent == prefix.parent
print(prefix, file=open({str(tmp_path / "calls")!r}, "a"))
for corpus in ("toy", "other"):
    (folder := cache / "nltk_data-1-0/lib/nltk_data/corpora" / corpus).mkdir(parents=True)
    for name, content in {FILES!r}.items():
        (folder / name).write_bytes(content)
"""
    write(client, "bin/mamba").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert fetched("local,conda", toy=dataset(), other=dataset()) == FILES
    assert len((tmp_path / "calls").read_text().split()) == 1
    assert {path.name for path in (tmp_path / "out").iterdir()} - {".lock"} == {"toy", "other"}


def test_conda_gives_a_python_packages_files_without_python(fetched, write, tmp_path, monkeypatch):
    client = f"""#!{sys.executable}
import os, pathlib, sys
if "--download-only" not in sys.argv:
    sys.exit("CondaError: Unable to determine python site-packages dir in target_prefix!")
(folder := pathlib.Path(os.environ["CONDA_PKGS_DIRS"], "toy-1-0/site-packages/toy")).mkdir(parents=True)
for name, content in {FILES!r}.items():
    (folder / name).write_bytes(content)
"""
    write(client, "bin/conda").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    toy = dataset().model_copy(update={"conda": "toy==1", "in_nltk": False})
    assert fetched("conda", toy=toy) == FILES


def test_the_conda_clients_own_reason_is_passed_on(fetched, write, tmp_path, monkeypatch):
    """Like micromamba, this client is silent under --quiet, and ends on general advice."""
    client = """#!/bin/sh
case "$*" in *--quiet*) exit 1;; esac
printf 'SSL peer certificate was not OK\\nTry mamba clean\\nReport the error\\n' >&2; exit 1
"""
    write(client, "bin/micromamba").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    with pytest.raises(InputError, match="SSL peer certificate"):
        fetched("conda", toy=dataset())


def test_an_unknown_way_is_named(fetched):
    with pytest.raises(InputError, match="MIXTRON_SOURCES: unknown source 'ftp'"):
        fetched("ftp", toy=dataset())
