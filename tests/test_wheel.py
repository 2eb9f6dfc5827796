"""A wheel, made from the sdist as pip would, holds all that the pipeline needs."""

import os
import shutil
import subprocess
import sys
import tarfile

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from mixtron import bundled


def test_it_plans_a_shipped_config_in_an_empty_folder(tmp_path):
    (sdist,) = SdistBuilder(str(bundled.ROOT)).build(directory=str(tmp_path))
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "source", filter="data")
    (source,) = (tmp_path / "source").iterdir()
    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    site, empty = tmp_path / "site", tmp_path / "empty"
    shutil.unpack_archive(wheel, site, "zip")
    empty.mkdir()

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=empty, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert python("-c", "import mixtron; print(mixtron.SNAKEFILE)").startswith(str(site))
    python("-m", "mixtron", "init")
    assert "tables/ablation.tsv" in python(
        "-m", "mixtron", "reproduce", "--configfile=mixtron.yaml", "-np"
    )
    for needed in (
        "report/page/vendor/chart.umd.min.js",
        "data/workflow/profiles/slurm",
        "data/workflow/profiles/slurm-no-accounting/config.yaml",
        "data/config/sweeps",
    ):
        assert (site / "mixtron" / needed).exists()
    assert not list(site.rglob("environment.yml"))  # it installs the checkout
    assert [path.name for path in (site / "mixtron/data/results").iterdir()] == ["reference"]
