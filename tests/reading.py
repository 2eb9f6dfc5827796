"""Opening a report in a real browser, and setting tables with a real LaTeX."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def opened(path, width=1280):
    """Yield the page. It must make no request but for itself, and log no error."""
    browser_path = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser_path:
        pytest.skip("Chromium is not installed; see scripts/system_tools.sh")
    from playwright.sync_api import sync_playwright

    problems, offline = [], ["--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path, args=offline)
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on(
            "request",
            lambda r: (
                r.is_navigation_request() or r.url.startswith("data:") or problems.append(r.url)
            ),
        )
        page.goto(path.as_uri())
        yield page
        browser.close()
    assert not problems


def assert_they_fit(tables, folder):
    """Set some .tex tables in an article, of one column and of two."""
    if not shutil.which("pdflatex"):
        pytest.skip("LaTeX is not installed; see scripts/system_tools.sh")
    body = "".join(f"{text}\\clearpage\n" for text in tables)
    for options in ("onecolumn", "twocolumn"):
        preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}\begin{{document}}"
        (folder / "t.tex").write_text(f"{preamble}\n{body}\\end{{document}}")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert ran.returncode == 0, ran.stdout[-1000:]
        assert not re.findall(r"Overfull.*|Float too large.*", ran.stdout)
