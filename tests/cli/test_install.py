"""The product as users install it, in new environments outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from wordcat_lab import export

CHECKOUT = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.skipif(
    os.environ.get("WORDCAT_TEST_INSTALL") != "1",
    reason="installs every dependency; set WORDCAT_TEST_INSTALL=1",
)


def call(*command, cwd):
    outer = ("PYTHONPATH", "VIRTUAL_ENV", "NLTK_DATA", "WORDCAT_DATA")
    env = {name: value for name, value in os.environ.items() if name not in outer}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    """Built through a source archive, so that it proves that complete too."""
    call(find_uv_bin(), "build", "--python", sys.executable, "--out-dir", folder, cwd=CHECKOUT)
    return next(folder.glob("*.whl")), [path.name for path in CHECKOUT.glob("notebooks/*.ipynb")]


def git_url(_):
    committed = call("git", "ls-tree", "--name-only", "HEAD:notebooks", cwd=CHECKOUT).split()
    return f"git+{CHECKOUT.as_uri()}", [name for name in committed if name.endswith(".ipynb")]


# Each environment compiles its code anew, so only one runs all the methods.
@pytest.mark.parametrize(("package", "flags"), [(wheel, []), (git_url, ["--method=bigrams"])])
def test_an_installed_copy_runs_and_has_its_notebooks(tmp_path, package, flags):
    requirement, notebooks = package(tmp_path / "dist")
    call(find_uv_bin(), "venv", "--python", sys.executable, "env", cwd=tmp_path)
    call(find_uv_bin(), "pip", "install", "--python", "env", requirement, cwd=tmp_path)
    program = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "wordcat-lab"

    call(program, "run", *flags, "--out", "out", cwd=tmp_path)
    for table in (tmp_path / "out").glob("*.tsv"):
        assert len(export.read_table(table)) > 500
    assert "the" in export.read_table(tmp_path / "out/clusters.tsv")["word"].tolist()
    assert "class GraphView" in (tmp_path / "out/report.html").read_text("utf-8")

    call(program, "--copy-only", cwd=tmp_path)
    assert "01-tour.ipynb" in notebooks
    assert sorted(os.listdir(tmp_path / "notebooks")) == sorted(notebooks)
