"""The benchmark suites. Settings are tuned on `standard`, `tuning` and `pareto`; the two holdouts only judge them."""

from collections.abc import Sequence

from . import engineering, learning, pareto, pareto_holdout, standard, systems, textbook
from .model import Problem

Benchmark = Problem | pareto.TradeOff

ONE_OBJECTIVE: dict[str, list[Problem]] = {
    "standard": standard.PROBLEMS,
    "tuning": [
        textbook.ACKLEY5,
        textbook.LEVY10,
        textbook.GOLDSTEIN_PRICE,
        textbook.CAMEL_OUTLIERS,
        textbook.SPARSE30,
        textbook.HARTMANN3_LADDER,
        textbook.MISLEADING_STYBLINSKI,
        textbook.HS71,
        textbook.NARROW_BAND,
        engineering.SPRING,
        engineering.WELDED_BEAM,
        engineering.CANTILEVER,
        engineering.WING_WEIGHT,
        systems.PID,
        systems.EPIDEMIC,
        systems.QUEUE,
        learning.KERNEL_CLASSIFIER,
        learning.NETWORK,
    ],
    "holdout": [
        textbook.RASTRIGIN3,
        textbook.CHAIN20,
        textbook.MISLEADING_HARTMANN3,
        engineering.SPEED_REDUCER,
        engineering.I_BEAM,
        engineering.TANK,
        systems.PREDATOR_PREY,
        systems.REACTOR,
        learning.BOOSTING,
    ],
}
SEVERAL_OBJECTIVES: dict[str, list[pareto.TradeOff]] = {"pareto": pareto.PROBLEMS, "pareto-holdout": pareto_holdout.PROBLEMS}
SUITES: dict[str, Sequence[Benchmark]] = {**ONE_OBJECTIVE, **SEVERAL_OBJECTIVES}
BY_NAME = {problem.name: problem for suite in SUITES.values() for problem in suite}
