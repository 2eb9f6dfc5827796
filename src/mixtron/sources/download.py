"""Downloading a dataset from its pinned address."""

import logging
import sys
import tempfile
import time
from pathlib import Path

import pooch
import requests

from mixtron.sources.registry import Dataset
from mixtron.sources.verified import UnavailableError, install

log = logging.getLogger(__name__)

ATTEMPTS = 3
PAUSE_SECONDS = 1.0
_TIMEOUT_SECONDS = 20


def download(dataset: Dataset, target: Path) -> None:
    zipped = dataset.url.endswith(".zip")
    urls = [dataset.url] if zipped else [dataset.url + name for name in dataset.files]
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_SECONDS)
    for attempt in range(1, ATTEMPTS + 1):
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".fetching-") as scratch:
            try:
                for url in urls:
                    log.info("downloading %s", url)
                    file = Path(scratch, url.rpartition("/")[2])
                    downloader(url, str(file), None)
                if install(file if zipped else file.parent, dataset, target):
                    return
                problem = "it holds none of the expected files"
            except UnavailableError as error:
                problem = str(error).replace(scratch, "the download")
            except requests.HTTPError as error:
                problem = f"HTTP status {error.response.status_code}"
                if error.response.status_code in (401, 403, 404, 410):
                    break
            except requests.RequestException as error:
                problem = type(error).__name__
        time.sleep(PAUSE_SECONDS * attempt * (attempt < ATTEMPTS))
    raise UnavailableError(f"{url}: {problem}")
