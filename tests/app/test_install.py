import json
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT, TINY_LLM


@pytest.mark.models
def test_an_installed_wheel_runs_the_demo_outside_the_checkout(warm, tmp_path):
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored), tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source], check=True)
    shutil.rmtree(source)
    assert {path.name.split("-")[0] for path in site.iterdir()} == {"bin", "dkfnd"}

    program = f"import dkfnd.app.cli as cli; assert cli.__file__.startswith({str(site)!r}); cli.main()"
    demo = subprocess.run(
        [sys.executable, "-c", program, "demo", "--json", "--force", "--llm", f"hf:{TINY_LLM}"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site), "DKFND_MAX_NEW_TOKENS": "48"},
        capture_output=True,
        text=True,
    )
    assert demo.returncode == 0, demo.stderr
    reports = [json.loads(line) for line in demo.stdout.splitlines()]
    assert len(reports) == 3
    assert all(report["verdict"] in ("fake", "real") for report in reports)
    assert all(report["inside"]["examples"] and report["outside"]["evidence"] for report in reports)
    assert "outside_judge" in demo.stderr
