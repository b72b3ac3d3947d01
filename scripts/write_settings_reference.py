"""Write docs/settings.md from the settings' own types, defaults and descriptions."""

import json
import typing
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from cosim.experiments.sweeps.spec import SweepSpec
from cosim.scenario import Scenario
from cosim.scenario.messages import dotted_fields
from cosim.scenario.nesting import flatten, nest
from cosim.scenario.parts import REGISTRIES
from cosim.scenario.validating import defaults_for
from cosim_agents.catalogue import AGENTS, make_settings

INTRODUCTION = """# Settings

Made by `python scripts/write_settings_reference.py`. Set any of these in a scenario file, with
`--set KEY=VALUE`, or in `overrides={"KEY": value}`. Where the missions' defaults differ, they are
given as aoi / wireless-power / wireless-power on traffic. The third column has those of
`physics: paper`, where they differ.
"""
CASES: list[dict[str, object]] = [
    {"mission": "aoi", "devices.count": 100},
    {"mission": "wireless-power", "devices.count": 100},
    {"mission": "wireless-power", "traffic.trace": "any"},
]


def shown(value: object) -> str:
    return f"`{value if isinstance(value, str) and value else json.dumps(value)}`"


def meaning(field: FieldInfo) -> str:
    options = [field.annotation, *typing.get_args(field.annotation)]
    words = [
        word
        for option in options
        if typing.get_origin(option) is typing.Literal
        for word in typing.get_args(option)
    ]
    choices = f" One of {', '.join(map(shown, words))}." if len(words) > 1 else ""
    return f"{field.description}{choices}".replace("|", "\\|").replace("*", "\\*")


def table(rows: list[list[str]], *columns: str) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [columns, ["---"] * len(columns), *rows])


def leaves(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    return ((key, field) for key, field in dotted_fields(model, prefix) if field.description)


def scenario_table() -> str:
    parts = [registry.find(name) for registry in REGISTRIES.values() for name in registry.built_in]
    own = [leaf for each in parts for leaf in leaves(each.Settings, f"{each.section()}.")]
    bundles = [
        [flatten(defaults_for(nest(case | physics), {})[2]) for case in CASES]
        for physics in ({}, {"physics": "paper"})
    ]

    def defaults(key: str, field: FieldInfo, cases: list[dict[str, object]]) -> str:
        cases = cases[:1] if key.startswith("aoi.") else cases
        values = [shown(case.get(key, field.default)) for case in cases]
        while len(values) > 1 and values[-1] == values[-2]:
            values.pop()
        return " / ".join(values)

    rows = []
    for key, field in (*leaves(Scenario), *own):
        realistic, paper = (defaults(key, field, cases) for cases in bundles)
        rows.append([f"`{key}`", realistic, paper * (paper != realistic), meaning(field)])
    return table(rows, "key", "default", "paper", "meaning")


def agent_table() -> str:
    fields = {key: field for agent in AGENTS.values() for key, field in leaves(agent.settings_type)}

    def by_agent(key: str, preset: str) -> str:
        agents: dict[str, list[str]] = {}
        for name in AGENTS:
            has_preset = preset == "default" or AGENTS[name].paper_preset
            if has_preset and key in (values := make_settings(name, preset).model_dump()):
                agents.setdefault(shown(values[key]), []).append(name)
        return "; ".join(
            value + f" ({', '.join(names)})" * (len(names) < len(AGENTS))
            for value, names in agents.items()
        )

    rows = [
        [f"`agent.{key}`", by_agent(key, "default"), by_agent(key, "paper"), meaning(field)]
        for key, field in fields.items()
    ]
    return table(rows, "key", "default preset", "paper preset", "meaning")


def reference() -> str:
    sweep_rows = [
        [f"`{key}`", "" if field.is_required() else shown(field.default), meaning(field)]
        for key, field in leaves(SweepSpec)
    ]
    return "\n".join(
        [
            INTRODUCTION,
            "## Scenario\n",
            scenario_table(),
            "## Agents\n",
            "The default preset [adapts to the mission and to `--live`](training.md#presets).\n",
            agent_table(),
            "## Sweep files\n",
            table(sweep_rows, "key", "default", "meaning"),
        ]
    )


if __name__ == "__main__":
    Path(__file__).parents[1].joinpath("docs", "settings.md").write_text(
        reference(), encoding="utf-8"
    )
