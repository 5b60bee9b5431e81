"""Character recognition: record each recognized character, the text and its accuracy."""

from collections.abc import Sequence
from fractions import Fraction

from softcalc.core.quantity import Quantity
from softcalc.core.recorder import Recorder
from softcalc.core.value_types import DISCRETE, DiscreteType
from softcalc.errors import InputError, KeyPath, truncate_text
from softcalc.methods.recognize.classifier import Classifier
from softcalc.methods.recognize.model import RecognizeProblem
from softcalc.methods.recognize.pipeline import RecognizeState
from softcalc.methods.recognize.text import compute_edit_distance, remove_whitespace
from softcalc.neural.activations import SIGMOIDS
from softcalc.neural.multilayer.layers import LayerSpec
from softcalc.numeric.numbers import Value
from softcalc.parsing.yaml_tree import RawValue

MAX_LISTED_CHARACTERS = 30


class _TextType(DiscreteType):
    """Case-sensitive text, in which all runs of whitespace are equivalent."""

    def parse_cell(self, raw: RawValue, like: Value) -> str:
        """Return the submitted text. Raise InputError for a list or a mapping."""
        if isinstance(raw, list | dict):
            raise InputError(f"needs plain text, not `{truncate_text(raw)}`. Put it in quotes.")
        return str(raw).strip()

    def matches_replay(self, written: Value, replayed: Sequence[Value], unit: Fraction) -> bool:
        """Return whether the submitted text has the same words as a replay."""
        return any(written.split() == cell.split() for cell in replayed)


def _format_box_symbol(index: KeyPath) -> str:
    return ("left", "top", "right", "bottom")[int(index[0])] if index else "box"


BOX = Quantity("box", _format_box_symbol, value_type=DISCRETE, is_given=True)
CHARACTER = Quantity("character", '"character"', value_type=_TextType())
CONFIDENCE = Quantity("confidence", '"confidence"')
TEXT = Quantity("text", '"text"', value_type=_TextType())
ACCURACY = Quantity("accuracy", '"accuracy"')


def solve(problem: RecognizeProblem, recorder: Recorder) -> RecognizeState:
    """Record a step for each character, then the text and, with `expected`, the accuracy."""
    state = problem.pipeline_result
    _record_key_usage(problem, state.classifier)
    _record_assumptions(problem, recorder, state.classifier)
    recorder.keep_exact()
    text = _record_characters(recorder, state)
    recorder.start_answer()
    text = recorder.record_value(TEXT, text)
    expected = remove_whitespace(problem.expected or "")
    if expected:
        _record_accuracy(recorder, remove_whitespace(text), expected, state.classifier.classes)
    if not state.characters:
        recorder.add_note(
            "No writing was found. Characters need to be about 12 pixels high or more."
        )
    recorder.add_note("This reads separate characters, not joined script.")
    return state


def _record_key_usage(problem: RecognizeProblem, classifier: Classifier) -> None:
    """Record which network keys took effect. Training reads copies, and none on a cache hit."""
    for spec in problem.layers or ():
        spec.key_usage.read_names.update(LayerSpec.model_fields)
    specs, layers = classifier.problem.layers, classifier.network.layers
    for name in ("activation", "bias"):
        if all(spec.is_stated(name) for spec in specs):
            problem.mark_unused(name, f"Every entry of `layers` has its own `{name}`.")
    if not any(layer.activation.name in SIGMOIDS for layer in layers):
        problem.mark_unused("steepness", "It applies only to a sigmoid `activation`.")
    if all(layer.bias is None for layer in layers):
        for name in ("bias_input", "bias_rate"):
            problem.mark_unused(name, "No layer has a bias. Remove it, or set `bias`.")


def _record_assumptions(
    problem: RecognizeProblem, recorder: Recorder, classifier: Classifier
) -> None:
    layers = classifier.network.layers
    if not problem.train:
        recorder.resolve_key(problem, "characters", meaning="{} are learned from the bundled fonts")
    recorder.resolve_key(
        problem, "layers", [len(layer.weights) for layer in layers], meaning="layers of {} units"
    )
    if not problem.is_stated("activation"):
        recorder.resolve_key(
            problem,
            "activation",
            [layer.activation.name for layer in layers],
            meaning="the activations are {}",
        )
    for name, meaning in (
        ("grid", "{} rows and columns of features"),
        ("rate", "learning rate $α = {}$"),
        ("momentum", "no momentum"),
        ("update", "the weights change after each pattern"),
        ("seed", "random start weights"),
    ):
        recorder.resolve_key(problem, name, meaning=meaning)
    if not problem.iterations:
        recorder.resolve_key(problem, "epochs", meaning="at most {} epochs")


def _record_characters(recorder: Recorder, state: RecognizeState) -> str:
    """Record one step per character, and return the text that the recorded characters form."""
    lines: dict[int, dict[int, str]] = {}
    for result in state.characters:
        recorder.start_step({"line": result.line_number, "word": result.word_number})
        recorder.record_value(BOX, state.scan.to_original_box(result.glyph.box))
        character = recorder.record_value(CHARACTER, result.character)
        class_index = state.classifier.classes.index(result.character)
        recorder.record_value(CONFIDENCE, float(result.scores[class_index]))
        words = lines.setdefault(result.line_number, {})
        words[result.word_number] = words.get(result.word_number, "") + character
    return "\n".join(" ".join(words.values()) for words in lines.values())


def _record_accuracy(recorder: Recorder, text: str, expected: str, classes: list[str]) -> None:
    correct_count = max(len(expected) - compute_edit_distance(text, expected), 0)
    recorder.record_value(ACCURACY, Fraction(correct_count, len(expected)))
    unknown = sorted(set(expected) - set(classes))
    if unknown:
        listed = " ".join(unknown[:MAX_LISTED_CHARACTERS])
        recorder.add_note(f"`expected` has characters that were not learned: {listed}")
