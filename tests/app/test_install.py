import json
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.models
def test_an_installed_wheel_runs_the_demo_outside_the_checkout(warm, tmp_path):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored), tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True)
    shutil.rmtree(source)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "dkfnd"}

    program = f"import dkfnd.app.commands.cli as cli; assert cli.__file__.startswith({str(site)!r}); cli.main()"
    demo = subprocess.run(
        [sys.executable, "-c", program, "demo", "--json"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert demo.returncode == 0, demo.stderr
    refuted, supported, unknown, disputed, repeat = map(json.loads, demo.stdout.splitlines())
    assert [report["verdict"] for report in (refuted, supported, unknown)] == ["fake", "real", "unverified"]
    stances = [passage["stance"] for passage in refuted["outside"]["claims"][0]["evidence"]]
    assert (stances[0], "supports" in stances) == ("refutes", True)
    assert (repeat["verdict"], repeat["reason"], repeat["earlier_checks"][0]["same_claim"]) == (
        "fake",
        "fact_checked",
        True,
    )
    assert (disputed["inside"]["verdict"], disputed["arbitrated"], disputed["verdict"]) == ("real", True, "fake")
    assert "outside_judge" in demo.stderr
    assert {"index.html", "chat.js"} <= {path.name for path in (site / "dkfnd/app/server/page").iterdir()}
