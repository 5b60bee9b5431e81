"""The time of `recognize` and its accuracy on generated pages, at its default settings."""

import json
import time

from benchmarks.timing import SOFTCALC, Measurement, measure_startup_ratio
from softcalc import registry
from softcalc.services.load import read_questions
from tests.methods.recognize.page_images import (
    TRAINING_TEXT,
    generate_text,
    perturb_page,
    render_digit_pages,
    render_page,
)

FACES = {
    "DejaVu Sans": "DejaVuSans",
    "DejaVu Sans Mono": "DejaVuSansMono",
    "DejaVu Sans Oblique": "DejaVuSans-Oblique",
    "DejaVu Serif": "DejaVuSerif",
    "Aileron": None,
}


def run_benchmark(output_directory):
    """Yield the starter's time, then the lowest accuracy for each font and for handwriting."""
    command = [*SOFTCALC, "recognize", registry.get_starter_path("recognize")]
    yield measure_startup_ratio("The starter, one page", command, goal=4)

    def measure_accuracy(page, text, samples=None):
        page.save(output_directory / "page.png")
        keys = {"method": "recognize", "image": "page.png", "expected": text}
        if samples:
            samples[0].save(output_directory / "samples.png")
            keys["train"] = [{"image": "samples.png", "text": samples[1]}]
        (output_directory / "page.yaml").write_text(json.dumps(keys))
        return 100 * float(
            read_questions(str(output_directory / "page.yaml"))[0].solve().answer["accuracy"]
        )

    def summarize_accuracies(label, accuracies, goal=None):
        return Measurement(label, min(accuracies), "% at worst", goal, is_lower_bound=True)

    texts = [generate_text(seed) for seed in (11, 12, 13)]
    for name, face in FACES.items():
        samples = render_page(TRAINING_TEXT, face), TRAINING_TEXT
        clean, noisy = [], []
        for text, size, skew in zip(texts, (26, 38, 52), (2, -2, 0.8), strict=True):
            page = render_page(text, face, size)
            clean.append(measure_accuracy(page, text, samples))
            noisy.append(measure_accuracy(perturb_page(page, size, skew, 20, 0.02), text, samples))
        yield summarize_accuracies(f"{name}, clean, three other sizes", clean, 99)
        yield summarize_accuracies(f"{name}, noisy and tilted", noisy, 98)

    start = time.perf_counter()
    digits = [
        measure_accuracy(*page, samples) for samples, page in map(render_digit_pages, (2, 3, 4))
    ]
    yield summarize_accuracies("500 handwritten digits after 1,250, three draws", digits, 96)
    yield Measurement("Learning and reading one draw", (time.perf_counter() - start) / 3, "s")
    unseen = [
        measure_accuracy(render_page(texts[0], face), texts[0]) for face in ("cmss10", "cmtt10")
    ]
    yield summarize_accuracies("The bundled fonts on two fonts that they do not include", unseen)
