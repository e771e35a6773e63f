"""Opens the preset that the settings name."""

from typing import Any

from dkfnd.graph.options import Options
from dkfnd.graph.parts import Parts
from dkfnd.graph.presets import default, paper
from dkfnd.graph.presets.preset import Preset
from dkfnd.nodes.steps import Steps
from dkfnd.settings import Settings
from dkfnd.tools.examples.given import Examples


def preset_of(settings: Settings) -> Preset:
    return {"default": default.PRESET, "paper": paper.PRESET}[settings.preset]


def open_parts(options: Options, *, replay: bool = False, fact_checks: bool = True) -> Parts:
    return Parts(options, preset_of(options.settings).defaults, replay=replay, fact_checks=fact_checks)


def build_steps(parts: Parts, examples: Examples | None) -> Steps:
    return preset_of(parts.settings).steps(parts, examples)


def steps_for(**options: Any) -> Steps:
    given = Options.of(**options)
    return build_steps(open_parts(given), given.examples)
