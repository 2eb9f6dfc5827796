"""This module downloads into a scratch folder, by URL or with the user's own pip or conda."""

import logging
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from mixtron.sources.registry import Dataset

log = logging.getLogger(__name__)

_ATTEMPTS = 3
# urllib3 repeats a request, and waits as long as Retry-After says.
_RETRY = Retry(
    total=_ATTEMPTS - 1,
    other=0,  # such as a certificate that is not trusted
    backoff_factor=1,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    retry_after_max=120,
    raise_on_status=False,
)
_TIMEOUT_SECONDS = 20
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_LINES_OF_AN_ERROR = 10  # micromamba follows the cause with six lines of general advice


class UnavailableError(Exception):
    """One source has failed to give a dataset. The message says why."""


def download(dataset: Dataset, scratch: Path) -> Path:
    """Download a dataset from its pinned address, and give its zip or the folder of its files."""
    is_zip = dataset.url.endswith(".zip")
    urls = {name: dataset.url + name for name in dataset.files}
    for name, url in ({"whole.zip": dataset.url} if is_zip else urls).items():
        log.info("downloading %s", url)
        (file := scratch / name).parent.mkdir(parents=True, exist_ok=True)
        _transfer(url, file)
    return file if is_zip else scratch


def _transfer(url: str, file: Path, attempt: int = 1) -> None:
    """Download one file, and start again if the transfer breaks off."""
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
        try:
            response = session.get(url, stream=True, timeout=_TIMEOUT_SECONDS)
        except requests.exceptions.SSLError as error:
            advice = "to trust your site's certificates, name their file in REQUESTS_CA_BUNDLE"
            raise UnavailableError(f"{url}: TLS failed: {_root_cause(error)}; {advice}") from error
        except OSError as error:
            raise UnavailableError(f"{url}: no connection: {_root_cause(error)}") from error
        if not response.ok:
            raise UnavailableError(f"{url}: HTTP status {response.status_code}")
        try:
            with (
                file.open("wb") as raw,
                tqdm.wrapattr(raw, "write", leave=False, disable=None) as out,
            ):
                for chunk in response.iter_content(1 << 16):
                    out.write(chunk)
        except requests.RequestException as error:
            if attempt == _ATTEMPTS:
                raise UnavailableError(f"{url}: {error}") from error
            time.sleep(attempt)
            _transfer(url, file, attempt + 1)


def _root_cause(error: BaseException) -> BaseException:
    cause = error.__cause__ or error.__context__
    return _root_cause(cause) if cause else error


def pip_wheel(requirement: str, scratch: Path) -> Path:
    """Download a wheel from whichever index pip is set to use. Nothing is installed or built."""
    options = ["--no-deps", "--only-binary=:all:", "--no-input", "--quiet", f"--dest={scratch}"]
    result = _run([sys.executable, "-m", "pip", "download", *options, requirement], {})
    found = next(scratch.glob("*.whl"), None)
    if result.returncode or found is None:
        cause = result.stderr.strip().rpartition("\n")[2] or "it gave no reason"
        raise UnavailableError(f"pip could not download {requirement}: {cause}")
    return found


def conda_package(package: str, scratch: Path, remark: str = "") -> Path:
    """Download a package of conda-forge into a private package cache, and give that cache.

    Nothing is installed: conda would refuse to put a Python package where there is no Python.
    """
    client = next(filter(None, map(shutil.which, _CONDA_CLIENTS)), None)
    if client is None:
        raise UnavailableError(f"none of {', '.join(_CONDA_CLIENTS)} is on PATH")
    name = Path(client).name
    log.info("fetching conda-forge's %s with %s, in %s%s", package, name, scratch.parent, remark)
    private = {"CONDA_PKGS_DIRS": f"{scratch}/packages", "CONDA_REGISTER_ENVS": "false"}
    if name != "conda":
        private["MAMBA_ROOT_PREFIX"] = f"{scratch}/root"
    # With --quiet, micromamba would not say why it failed.
    options = ["--yes", "--no-deps", "--override-channels", "--channel=conda-forge"]
    options += ["--download-only", "--prefix", f"{scratch}/prefix"]
    result = _run([client, "create", *options, package], private)
    if result.returncode:
        said = result.stderr.strip() or result.stdout.strip() or "it gave no reason"
        ending = "\n".join(said.splitlines()[-_LINES_OF_AN_ERROR:])
        raise UnavailableError(f"{name} could not download {package}: {ending}")
    return scratch / "packages"


def nltk_corpora(scratch: Path) -> Path:
    """Download conda-forge's copy of NLTK's data, and give its `corpora` folder."""
    size = ": a 496 MB download that takes 3.7 GB for a few minutes, and is then removed"
    for corpora in conda_package("nltk_data", scratch, size).rglob("nltk_data/corpora"):
        return corpora
    raise UnavailableError("there are no corpora in nltk_data")


def _run(command: list[str], variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
    env = os.environ | variables
    return subprocess.run(
        command, env=env, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
