import os
from types import SimpleNamespace
from unittest import mock

import pytest

from tests import sample
from wordcat_lab.cli import main


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command line in this process, in a folder that has `sample.txt`."""
    monkeypatch.chdir(tmp_path)
    text = "\n".join(map(" ".join, sample.sentences()))
    text = text.replace("&amp;", "&c").replace("</", "<")  # or loading warns of leftover HTML
    (tmp_path / "sample.txt").write_text(text, "utf-8")

    def run(*arguments, status=0):
        with mock.patch.dict(os.environ):
            returned = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert returned == status, err
        return SimpleNamespace(out=out, err=err)

    return run
