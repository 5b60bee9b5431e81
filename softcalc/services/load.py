"""Load a problem file, with its parts and overrides, as one question per part."""

import itertools
import os
import re
from collections.abc import Iterable, Sequence

from softcalc import registry
from softcalc.core.question import KeyPolicy, Question
from softcalc.core.recorder import Assumption
from softcalc.core.unused_keys import describe_ignored_key
from softcalc.errors import InputError, SourceLocation, truncate_text
from softcalc.parsing.models import Problem
from softcalc.parsing.normalize import normalize_key
from softcalc.parsing.overrides import apply_override, copy_mapping, find_key_spelling
from softcalc.parsing.yaml_tree import RawMapping, RawValue, read_tree

FOREIGN_SUFFIXES = (".fis", ".fcl", ".fll", ".tsp", ".atsp")
SETTINGS_LOCATION = SourceLocation("--set")
_PART_NAME = re.compile(r"[A-Za-z0-9-]{1,12}")
_MAX_LISTED_METHODS = 3
# A path of keys and the value to put there.
Setting = tuple[Sequence[str], RawValue]


def read_questions(
    file: str | None, method: str | None = None, settings: Sequence[Setting] = ()
) -> list[Question]:
    """Read a question per part of `file`, or from `settings` alone if `file` is None.

    `method` overrides the file's own. `-` is standard input.
    """
    if file is None:
        return build_questions({}, method, settings, SETTINGS_LOCATION.file)
    if file.lower().endswith(FOREIGN_SUFFIXES):
        return _read_foreign_questions(file, method, settings)
    name = "standard input" if file == "-" else file
    tree = read_tree(file)
    if tree == "" and not settings:
        message = f"is empty. `softcalc new {method or 'METHOD'}` prints a problem to start from."
        raise InputError(message, location=SourceLocation(name))
    return build_questions(tree or {}, method, settings, name, os.path.dirname(file))


def _read_foreign_questions(
    file: str, method: str | None, settings: Sequence[Setting]
) -> list[Question]:
    """Read another tool's file, and attach the defaults that its format implies."""
    from softcalc.parsing.interchange.readers import read_foreign_problem

    takes_distances = bool(method and registry.load_method(method).model.find_key("distances"))
    imported = read_foreign_problem(file, takes_distances)
    if imported.is_sugeno and method == "sugeno":
        method = None
    questions = build_questions(imported.tree, method, settings, file, os.path.dirname(file))
    for question in questions:
        question.notes += imported.notes
        if imported.sample_count and question.method.model.find_key("samples"):
            meaning = "The output is sampled at {} points, as by `evalfis`"
            question.implied_keys = {"samples": Assumption(imported.sample_count, meaning)}
    return questions


def build_questions(
    tree: RawValue,
    method: str | None = None,
    settings: Sequence[Setting] = (),
    file: str = "",
    directory: str = "",
) -> list[Question]:
    """Build a question per part of a parsed problem, or raise InputError for an unknown key.

    `file` names the problem in errors, and its data files are relative to `directory`.
    """
    if not isinstance(tree, dict):
        message = (
            "needs keys with values, one a line, as `gate: AND`, with a space after the colon."
        )
        raise InputError(message, location=SourceLocation(file))
    shared, settings = _apply_part_settings(copy_mapping(tree), settings)
    location = SourceLocation(file)
    parts = _pop_parts(shared, location)
    layer_lists = [[shared, part] for part in parts.values()] or [[shared]]
    names = [method or _find_stated_method(layers, settings, location) for layers in layer_lists]
    questions: list[Question] = []
    for label, name, layers in zip(list(parts) or [""], names, layer_lists, strict=True):
        keys = _merge_layers(layers, settings, name, location)
        question = Question(name, registry.load_method(name), keys, file, directory, label)
        overridden_keys = _find_overridden_keys(question, layers, settings)
        shared_keys = _find_shared_keys(question, layers, settings)
        question.key_policy = KeyPolicy(overridden_keys, shared_keys, questions)
        question.notes = _drop_foreign_keys(question, question.key_policy, set(names))
        questions.append(question)
    return questions


def _apply_part_settings(
    keys: RawMapping, settings: Sequence[Setting]
) -> tuple[RawMapping, list[Setting]]:
    """Apply the settings under `parts` to `keys`, and return the result and the other settings."""
    other_settings = []
    for path, value in settings:
        if normalize_key(path[0]) == "parts":
            keys = apply_override(keys, path, value, SETTINGS_LOCATION)
        else:
            other_settings.append((path, value))
    return keys, other_settings


def _pop_parts(shared: RawMapping, location: SourceLocation) -> dict[str, RawMapping]:
    """Remove `parts` from `shared`, and return each part's keys by its label, such as "(a)"."""
    spelling = find_key_spelling(shared, "parts")
    if spelling not in shared:
        return {}
    parts = shared.pop(spelling)
    location = shared.locations.get(spelling, location)
    if isinstance(parts, list):
        parts = {_get_default_part_name(index): part for index, part in enumerate(parts)}
    if not (isinstance(parts, dict) and parts and all(isinstance(p, dict) for p in parts.values())):
        message = "needs a list of the keys that each part changes, as [{gate: AND}, {gate: OR}]."
        raise InputError(message, "parts", location)
    names = [str(name).strip("(). ") for name in parts]
    is_unique = len(set(map(normalize_key, names))) == len(names)
    if not is_unique or not all(map(_PART_NAME.fullmatch, names)):
        message = "needs distinct labels of up to 12 letters, digits or hyphens, as a, b or i, ii."
        raise InputError(message, "parts", location)
    return {
        f"({name})": copy_mapping(part) for name, part in zip(names, parts.values(), strict=True)
    }


def _get_default_part_name(index: int) -> str:
    return chr(ord("a") + index) if index < 26 else str(index + 1)


def _merge_layers(
    layers: list[RawMapping],
    settings: Sequence[Setting],
    method_name: str,
    location: SourceLocation,
) -> RawMapping:
    model = registry.load_method(method_name).model
    keys = copy_mapping({})
    for layer in layers:
        keys = model.merge_part(keys, _canonicalize_keys(layer, model, location))
    for path, value in settings:
        path = [model.find_key(path[0]) or path[0], *path[1:]]
        keys = apply_override(keys, path, value, SETTINGS_LOCATION)
    return keys


def _normalize_names(question: Question, spellings: Iterable[object]) -> frozenset[str]:
    model = question.method.model
    return frozenset(model.find_key(str(spelling)) or str(spelling) for spelling in spellings)


def _find_overridden_keys(
    question: Question, layers: list[RawMapping], settings: Sequence[Setting]
) -> frozenset[str]:
    """Return the file's keys that belong to its own method, if another method was chosen."""
    stated = [
        layer[spelling]
        for layer in layers
        if (spelling := find_key_spelling(layer, "method")) in layer
    ]
    file_method = registry.find_method_name(stated[-1]) if stated else None
    if file_method is None or file_method == question.method_name:
        return frozenset()
    file_model = registry.load_method(file_method).model
    own_keys = [
        spelling for layer in layers for spelling in layer if file_model.find_key(str(spelling))
    ]
    set_keys = _normalize_names(question, (path[0] for path, _ in settings))
    return _normalize_names(question, own_keys) - set_keys


def _find_shared_keys(
    question: Question, layers: list[RawMapping], settings: Sequence[Setting]
) -> frozenset[str]:
    """Return the keys that this part has in common with the other parts."""
    shared, *part_layers = layers
    own_keys = _normalize_names(question, (spelling for layer in part_layers for spelling in layer))
    set_keys = _normalize_names(question, (path[0] for path, _ in settings))
    return (_normalize_names(question, shared) - own_keys) | set_keys


def _drop_foreign_keys(
    question: Question, policy: KeyPolicy, part_methods: set[str]
) -> tuple[str, ...]:
    """Remove the keys that only the file's own method or another part's has; refuse other unknowns.

    Return a note for each key of the file's own method.
    """
    model = question.method.model
    notes = []
    for spelling in [spelling for spelling in question.keys if not model.find_key(spelling)]:
        belongs_to_a_part = any(
            registry.load_method(name).model.find_key(spelling) for name in part_methods
        )
        if spelling in policy.overridden_keys:
            notes.append(describe_ignored_key(spelling, question.method_name))
        elif not (spelling in policy.shared_keys and belongs_to_a_part):
            raise _build_unknown_key_error(question, spelling)
        del question.keys[spelling]
    return tuple(notes)


def _build_unknown_key_error(question: Question, spelling: str) -> InputError:
    error = question.method.model.build_unknown_key_error(spelling)
    methods = registry.iter_methods_with_key(spelling, question.method_name)
    if owners := [f"`{name}`" for name in itertools.islice(methods, _MAX_LISTED_METHODS + 1)]:
        owner_text = ", ".join([*owners[:-2], " and ".join(owners[-2:])])
        if len(owners) > _MAX_LISTED_METHODS:
            owner_text = "several other methods"
        suggestion = error.message.removeprefix("is not a key here. ")
        message = f"is a key of {owner_text}, not of `{question.method_name}`. {suggestion}"
        error = InputError(message, error.key)
    error.location = question.find_location((spelling,))
    return error


def _find_stated_method(
    layers: list[RawMapping], settings: Sequence[Setting], location: SourceLocation
) -> str:
    stated = [
        (layer[spelling], layer.locations.get(spelling, location))
        for layer in layers
        if (spelling := find_key_spelling(layer, "method")) in layer
    ]
    stated += [
        (value, SETTINGS_LOCATION) for path, value in settings if normalize_key(path[0]) == "method"
    ]
    if not stated:
        raise InputError("is needed here. Add a line such as `method: hebb`.", "method", location)
    try:
        return registry.resolve_method_name(stated[-1][0])
    except InputError as error:
        error.location = stated[-1][1]
        raise


def _canonicalize_keys(
    layer: RawMapping, model: type[Problem], location: SourceLocation
) -> RawMapping:
    canonical = copy_mapping({})
    for spelling, value in layer.items():
        name, key_location = (
            model.find_key(str(spelling)) or str(spelling),
            layer.locations.get(spelling, location),
        )
        if name in canonical:
            raise InputError(
                f"repeats `{name}`. Keep one.", (truncate_text(spelling),), key_location
            )
        canonical[name], canonical.locations[name] = value, key_location
    return canonical
