"""The recognition pipeline: scan the image, train the classifier and decode the text."""

from typing import TYPE_CHECKING

from softcalc.errors import InputError, format_count
from softcalc.immutable import immutable
from softcalc.methods.recognize.classifier import Classifier, train_classifier
from softcalc.methods.recognize.decoding import RecognizedCharacter, decode_lines
from softcalc.methods.recognize.samples import (
    Samples,
    is_printable_ascii,
    load_page_samples,
    render_font_samples,
)
from softcalc.methods.recognize.scanning import Scan, scan_image
from softcalc.methods.recognize.text import expand_ranges, has_dots, remove_whitespace
from softcalc.neural.multilayer.layers import LayerSpec
from softcalc.neural.multilayer.model import MultilayerProblem

if TYPE_CHECKING:
    from softcalc.methods.recognize.model import RecognizeProblem

MAX_CLASS_COUNT = 500
DEFAULT_HIDDEN_UNITS = 64


@immutable
class RecognizeState:
    """The result of each stage of the pipeline."""

    scan: Scan
    samples: Samples
    classifier: Classifier
    characters: list[RecognizedCharacter]


def run_pipeline(problem: "RecognizeProblem") -> RecognizeState:
    """Recognize the problem's image, after training on its sample pages or the bundled fonts."""
    alphabet = _resolve_alphabet(problem)
    scan = scan_image(problem.image, "image", has_dots(alphabet))
    if problem.train:
        samples = load_page_samples([(page.image, page.text) for page in problem.train])
    else:
        samples = render_font_samples(alphabet)
    classifier = train_classifier(samples, problem.grid, _build_backprop_problem(problem))
    characters = decode_lines(scan.lines, classifier, samples.gap_tolerance)
    return RecognizeState(scan, samples, classifier, characters)


def _resolve_alphabet(problem: "RecognizeProblem") -> str:
    """Return the distinct characters to learn, sorted. Raise InputError if that is not possible."""
    if problem.train:
        problem.mark_unused("characters", "The `text` of `train` says what to learn.")
        key, text = "train", "".join(page.text for page in problem.train)
    else:
        key, text = "characters", expand_ranges(problem.characters)
    alphabet = "".join(sorted(set(remove_whitespace(text))))
    if not 2 <= len(alphabet) <= MAX_CLASS_COUNT:
        count = format_count(len(alphabet), "distinct character")
        raise InputError(f"has {count}, but needs from 2 to {MAX_CLASS_COUNT}.", key)
    if not problem.train and not is_printable_ascii(alphabet):
        message = "has characters outside ASCII. To learn those, give sample pages by `train`."
        raise InputError(message, key)
    return alphabet


def _build_backprop_problem(problem: "RecognizeProblem") -> MultilayerProblem:
    """Copy the keys that `backprop` shares, except `round`, which applies only to the table."""
    names = (type(problem).model_fields.keys() & MultilayerProblem.model_fields.keys()) - {"round"}
    fields = {name: getattr(problem, name) for name in names}
    if not problem.layers:
        fields["layers"] = [LayerSpec.parse_tree({"units": str(DEFAULT_HIDDEN_UNITS)})]
    if problem.iterations and not problem.is_stated("epochs"):
        fields["epochs"] = None
    set_names = [name for name in names if fields[name] is not None or problem.is_stated(name)]
    return MultilayerProblem.model_construct(**{name: fields[name] for name in set_names})
