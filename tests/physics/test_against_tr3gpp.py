"""Our 3GPP models against the LaTeX of TR 36.777 and TR 38.901, as `tr3gpp` transcribes it."""

import functools
import itertools
import math
import re

import numpy as np
import pytest
from tr3gpp import tr36777, tr38901

from cosim.engine.standard_channels import RuralMacro, UrbanMacro, UrbanMicro
from cosim.physics.path_loss import Site, chance_of_sight, laws_at, losses_db

CHANNELS = {"UMi": UrbanMicro, "UMa": UrbanMacro, "RMa": RuralMacro}
MASTS_M = {"UMi": (1.5, 10), "UMa": (1.5, 25), "RMa": (10, 35)}
HEIGHTS_M = 1.5, 5, 10, 10.01, 13, 13.01, 18, 22.5, 22.51, 30, 40, 40.01, 70, 100, 100.01, 300
GROUNDS_M = 10, 17, 19, 50, 120, 300, 700, 1500, 4000
CARRIERS_GHZ = 0.7, 2, 5.9, 28

REWRITES = [
    (r"\\left|\\right|\\;|, \\text\{ for \}.*", ""),
    (r"PL'_\{[\w-]+\}", "PLx"),
    (r"PL_\{[\w-]+-LOS\}", "PLlos"),
    (r"PL_1\(d_\{BP\}\)", "PLbreak"),
    (r"PL'", "PLfree"),
    (r"C'\(h_\{UT\}\)", "C"),
    (r"d_\{2D-out\}", "d_{2D}"),
    (r"\\log_\{10\}", " log"),
    (r"\\pi", " pi "),
    (r"\\max\\\{(.*)\\\}", r" max(\1)"),
    (r"\\(max|min|exp)", r" \1"),
    (r"'?_\{(\w+)\}|_(\w)", r"\1\2 "),
    (r"\\dfrac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\le", "<="),
    (r"(\d)km\b", r"\g<1>000"),
    (r"(\d)m\b", r"\1"),
    (r"[{\[]", "("),
    (r"[}\]]", ")"),
    (r"\^", "**"),
]


@functools.cache
def compiled(latex):
    for pattern, replacement in REWRITES:
        latex = re.sub(pattern, replacement, latex)
    tokens = re.findall(r"[\d.]+|\w+|\*\*|<=|\S", latex)
    python = tokens[0]
    for before, token in itertools.pairwise(tokens):
        ends_value = re.match(r"[\w)]", before) and before not in ("log", "exp", "max", "min")
        python += "*" * bool(ends_value and re.match(r"[\w(]", token)) + token
    return compile(python, latex, "eval")


def evaluate(latex, values):
    """One expression, or the first of its cases that holds."""
    if "cases" in latex:
        cases = [case.split("&") for case in re.split(r"\\\w+\{cases\}|\\\\", latex)[1:-1]]
        latex = next(value for value, condition in cases if evaluate(condition, values))
    functions = {"log": math.log10, "exp": math.exp, "pi": math.pi}
    return eval(compiled(latex), functions, values)


def solve(formula, values):
    """The value of a formula's first equation. The others define its terms."""
    (_, main), *terms = (equation.split(" = ", 1) for equation in formula.split(r"; \quad "))
    values = dict(values)
    for name, latex in terms:
        values[compiled(name).co_names[0]] = evaluate(latex, values)
        if name == "PL_1":
            values["PLbreak"] = evaluate(latex, values | {"d3D": values["dBP"]})
    return evaluate(main, values)


def aerial(rows, column, height_m):
    """The entry of TR 36.777 for this height, or None where it has none."""
    for row in rows:
        if evaluate(row.height_range.split(",")[0], {"hUT": height_m}):
            return getattr(row, column)
    return None


def ground_name(model):
    return "UMi-StreetCanyon" if model == "UMi" else model


def link(model, carrier_ghz, mast_m, height_m, ground_m):
    """The standards' symbols. `tr3gpp` leaves out the notes that define the breakpoints."""
    distance_m, wavelength_m = math.hypot(ground_m, height_m - mast_m), 0.3 / carrier_ghz
    area_m2 = 2 * math.pi * mast_m * height_m
    if model != "RMa":
        area_m2 = 4 * (mast_m - 1) * (height_m - 1)
    return {
        **{"fc": carrier_ghz, "hBS": mast_m, "hUT": height_m, "d2D": ground_m, "d3D": distance_m},
        **{"h": 5, "W": 20, "dBP": area_m2 / wavelength_m},
        "PLfree": 20 * math.log10(4 * math.pi * distance_m / wavelength_m),
    }


def their_chance(model, values):
    rows = tr36777.annex("B").los_probability(scenario=f"{model}-AV")
    formula = aerial(rows, "los_probability", values["hUT"])
    if formula.startswith("According"):
        formula = tr38901.section("7.4").los_probability(scenario=ground_name(model)).formula
    return 1 if formula == "100%" else min(solve(formula, values), 1)  # UMa's exceeds 1 near 18 m


def their_loss_and_spread_db(model, condition, values):
    annex, key = tr36777.annex("B"), {"scenario": f"{model}-AV", "condition": condition}
    formula = aerial(annex.pathloss(**key), "pathloss", values["hUT"])
    spread = aerial(annex.shadow_fading_std(**key), "sf_std", values["hUT"])
    if formula and formula.startswith("According"):
        entry = tr38901.section("7.4").pathloss(scenario=ground_name(model), condition=condition)
        spreads = entry.shadow_fading_std_db
        spread_db = spreads[-1 if values["d2D"] >= values["dBP"] else 0].value_db
        return solve(entry.formula, values), spread_db
    return formula and solve(formula, values), spread and solve(spread, values)


@pytest.mark.parametrize("model", CHANNELS)
def test_chances_losses_and_spreads(model):
    ours, theirs = [], []
    grid = list(itertools.product(CARRIERS_GHZ, MASTS_M[model], HEIGHTS_M, GROUNDS_M))
    for carrier_ghz, mast_m, height_m, ground_m in grid:
        values = link(model, carrier_ghz, mast_m, height_m, ground_m)
        clear = their_loss_and_spread_db(model, "LOS", values)
        blocked = their_loss_and_spread_db(model, "NLOS", values | {"PLlos": clear[0]})
        theirs.append([their_chance(model, values), *clear, *blocked])

        site = Site(CHANNELS[model].model, float(carrier_ghz), float(mast_m))
        laws = laws_at(site, float(height_m))
        chance = chance_of_sight(site, laws, float(ground_m), float(height_m))
        clear_db, blocked_db, spread_db = losses_db(laws, values["d3D"])
        ours.append([chance, clear_db, spread_db, blocked_db, laws.spreads_db[2]])

    ours, theirs = np.array(ours), np.array(theirs, float)
    is_open = np.isnan(theirs)
    assert (theirs[is_open.any(axis=1), 0] == 1).all()  # only where no link is blocked
    wrong = ~is_open & (abs(ours - theirs) > 1e-6)
    assert [(grid[row], ours[row], theirs[row]) for row in np.flatnonzero(wrong.any(axis=1))] == []


@pytest.mark.parametrize("model", CHANNELS)
def test_correlation_distances(model):
    sight = tr38901.section("7.6").correlation_distance(scenario=model, condition="LOS")
    name = "UMi - Street Canyon" if model == "UMi" else model
    shadows = [
        tr38901.section("7.5").channel_model_parameters(scenario=name, condition=condition)
        for condition in ("LOS", "NLOS")
    ]
    theirs = sight.los_nlos_state_m, *(shadow.corr_distance_SF_m for shadow in shadows)
    assert CHANNELS[model].correlation_m == tuple(map(float, theirs))
