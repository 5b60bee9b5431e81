"""The interface of a method, from which its command, reports and grading are derived."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Generic

from typing_extensions import TypeVar

from softcalc.core.quantity import Equation, Quantity
from softcalc.core.recorder import Recorder
from softcalc.errors import KeyPath
from softcalc.immutable import immutable
from softcalc.numeric.numbers import Value
from softcalc.parsing.models import Problem
from softcalc.parsing.yaml_tree import RawValue

if TYPE_CHECKING:
    from softcalc.document.report_builder import ReportBuilder

ProblemT = TypeVar("ProblemT", bound=Problem, default=Problem)
StateT = TypeVar("StateT", default=object)
# Maps each key on which textbooks differ (dotted if nested) to the raw values to try.
Conventions = Mapping[str, Sequence[RawValue]]
# What a mistake replaces: a quantity, its dotted key or path, or its correct equation.
EquationKey = Quantity | str | KeyPath | Equation


@immutable
class Mistake:
    """A known mistake. It is named only when replaying it reproduces what the student wrote.

    cause:       its public id, such as `bias-left-out`.
    explanation: a gerund phrase for the feedback, such as "leaving out the bias".
    equations:   maps a quantity, its dotted key or its equation to a wrong equation of the same
                 operands.
    keys:        raw values that override the problem's keys. The feedback names them.
    """

    cause: str
    explanation: str
    equations: Mapping[EquationKey, Equation] = field(default_factory=dict)
    keys: Mapping[str, RawValue] = field(default_factory=dict)


def bind_operands(equation: Equation, **fixed_operands: Value) -> Equation:
    """Return `equation` with some operands fixed, as `bind_operands(net_input, b=0)`.

    The result still takes every operand. A name that is not a parameter raises TypeError.
    """
    names = list(inspect.signature(equation).parameters)
    unknown_names = sorted(fixed_operands.keys() - set(names))
    if unknown_names:
        raise TypeError(f"{equation.__name__} has no operand {unknown_names}; it has {names}")
    return lambda *operands: equation(*map(fixed_operands.get, names, operands))


def _list_no_mistakes(problem: Problem, state: object) -> Iterable[Mistake]:
    return ()


def _list_no_conventions(problem: Problem, submitted_keys: frozenset[str]) -> Conventions:
    return {}


@immutable
class Method(Generic[ProblemT, StateT]):
    """One method of the syllabus.

    title:            the heading of its report, such as "Hebb rule".
    model:            the model of its problems.
    solve:            records the steps and the answer, and returns the state that `build_report`
                      and `list_mistakes` need.
    build_report:     adds the givens, working, answer and figures to the report.
    list_mistakes:    lists the known mistakes for a problem and its state.
    list_conventions: lists the open conventions for a problem and the keys that a submission has.
                      A key is tried only if the solver passed it to `Recorder.resolve_key` and the
                      problem does not state it.
    """

    title: str
    model: type[ProblemT]
    solve: Callable[[ProblemT, Recorder], StateT]
    build_report: Callable[["ReportBuilder[ProblemT, StateT]"], None]
    list_mistakes: Callable[[ProblemT, StateT], Iterable[Mistake]] = _list_no_mistakes
    list_conventions: Callable[[ProblemT, frozenset[str]], Conventions] = _list_no_conventions
