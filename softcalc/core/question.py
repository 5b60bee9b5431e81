"""A question (a method with its raw keys) and its solution."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softcalc.core.method import Method
from softcalc.core.quantity import Step
from softcalc.core.recorder import Assumption, Recorder
from softcalc.core.unused_keys import UnusedKey, describe_ignored_key, find_unused_keys
from softcalc.errors import InputError, KeyPath, SourceLocation, format_key
from softcalc.immutable import immutable
from softcalc.parsing.files import set_base_directory
from softcalc.parsing.models import Problem
from softcalc.parsing.overrides import apply_override, find_location
from softcalc.parsing.yaml_tree import RawMapping, RawValue


@immutable
class KeyPolicy:
    """The exceptions to the rule that a key with no effect is refused.

    overridden_keys: keys of the file's own method, where the command chose another. Each gets a
                     note instead.
    shared_keys:     keys stated once for all `parts`. Each is accepted if any part uses it.
    """

    overridden_keys: frozenset[str]
    shared_keys: frozenset[str]
    parts: Sequence["Question"]


@dataclass(eq=False)
class Question:
    """A method and the raw keys given for it, under their canonical names.

    `part` labels one part of a multi-part file, as "(a)". `key_policy` decides what happens to a
    key that has no effect; with None such a key is accepted. `implied_keys` are the defaults of a
    foreign file's format, which apply where `keys` has none.
    """

    method_name: str
    method: Method
    keys: RawMapping
    file: str = ""
    directory: str = ""
    part: str = ""
    notes: tuple[str, ...] = ()
    key_policy: KeyPolicy | None = None
    implied_keys: Mapping[str, Assumption] = dataclasses.field(default_factory=dict)
    # Set by the first solve.
    _unused_keys: list[UnusedKey] | None = dataclasses.field(default=None, init=False)

    @cached_property
    def problem(self) -> Problem:
        """The validated problem. The first access raises InputError if a key is invalid."""
        model: type[Problem] = self.method.model
        implied = {key: assumption.value for key, assumption in self.implied_keys.items()}
        with self.locate_errors(), set_base_directory(self.directory):
            return model.parse_tree({**implied, **model.get_presets(self.keys), **self.keys})

    def override_keys(self, changes: Mapping[str, RawValue]) -> "Question":
        """Return a copy with `changes` applied. A dotted key addresses a nested one."""
        keys = self.keys
        for dotted_key, value in changes.items():
            keys = apply_override(keys, dotted_key.split("."), value, SourceLocation(self.file))
        return dataclasses.replace(self, keys=keys, key_policy=None)

    def solve(self, recorder: Recorder | None = None) -> "Solution":
        """Run the solver, by default with a new Recorder. Raise InputError on invalid input."""
        recorder = recorder or Recorder(self.problem)
        state = self._run_solver(recorder)
        steps, answer = recorder.finish()
        for key, assumption in self.implied_keys.items():
            if key not in self.keys and key not in self.problem.key_usage.unused_hints:
                recorder.assumptions[key] = assumption
        notes = [*self.get_ignored_key_notes(), *recorder.notes]
        return Solution(
            self,
            steps,
            recorder.step_count,
            answer,
            recorder.assumptions,
            notes,
            state,
        )

    def get_ignored_key_notes(self) -> list[str]:
        """Return a note for each ignored key of the file's own method. Call it after `solve`."""
        return [*self.notes, *self._check_unused_keys()]

    def _run_solver(self, recorder: Recorder) -> object:
        with self.locate_errors(), np.errstate(all="raise", under="ignore"):
            state = self.method.solve(self.problem, recorder)
        if self._unused_keys is None:
            # A run that diverges ends before it reads the keys of its later stages.
            unused_keys = find_unused_keys(self.problem, include_unread=not recorder.has_diverged)
            self._unused_keys = [key for key in unused_keys if key.path[0] in self.keys]
        return state

    def uses_key(self, path: KeyPath) -> bool:
        """Return whether the key at `path` has an effect, solving first if necessary."""
        if self._unused_keys is None:
            self._run_solver(Recorder(self.problem))
        return all(key.path != path[: len(key.path)] for key in self._unused_keys or ())

    def _check_unused_keys(self) -> list[str]:
        """Refuse each key that had no effect, and return a note for each that is exempt."""
        if self.key_policy is None:
            return []
        notes = []
        for path, hint in self._unused_keys or ():
            if path[0] in self.key_policy.overridden_keys:
                notes.append(describe_ignored_key(format_key(path), self.method_name))
            elif not self._is_used_by_another_part(path):
                message = f"has no effect on this problem. {hint}"
                raise InputError(message, path, self.find_location(path))
        return notes

    def _is_used_by_another_part(self, path: KeyPath) -> bool:
        if self.key_policy is None or path[0] not in self.key_policy.shared_keys:
            return False
        for part in self.key_policy.parts:
            is_shared = part.key_policy is not None and path[0] in part.key_policy.shared_keys
            if is_shared and part.uses_key(path):
                return True
        return False

    @contextlib.contextmanager
    def locate_errors(self) -> Iterator[None]:
        """Attach the file and line of its key to each InputError; convert overflow to one."""
        try:
            yield
        except InputError as error:
            for reported_error in (error, *error.related_errors):
                reported_error.location = reported_error.location or self.find_location(
                    reported_error.key
                )
            raise
        except (OverflowError, FloatingPointError):
            message = "an intermediate value exceeds the limit of 1e300. Use smaller numbers."
            raise InputError(message, location=SourceLocation(self.file)) from None

    def find_location(self, key: KeyPath) -> SourceLocation:
        """Return the location of `key` in the input, or else only the file."""
        return find_location(self.keys, key) or SourceLocation(self.file)


@dataclass(frozen=True, eq=False)
class Solution:
    """The selected `steps` of a run of `step_count` steps, its answer and the solver's `state`."""

    question: Question
    steps: list[Step]
    step_count: int
    answer: Step
    assumptions: dict[str, Assumption]
    notes: list[str]
    state: object

    @property
    def problem(self) -> Problem:
        """The validated problem of `question`."""
        return self.question.problem

    @cached_property
    def cell_count(self) -> int:
        """The number of computed cells. An omitted step counts as many as the last selected one."""
        step_counts = [_count_computed_cells(step) for step in self.steps]
        total = _count_computed_cells(self.answer) + sum(step_counts)
        if step_counts:
            total += step_counts[-1] * (self.step_count - len(step_counts))
        return total


def _count_computed_cells(step: Step) -> int:
    return sum(record.count_asked_cells() for record in step.records)
