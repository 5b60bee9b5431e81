"""End-to-end tests of the `recognize` method."""

import json
import math

import pytest

from softcalc import registry
from softcalc.core.step_selection import StepSelection
from softcalc.errors import InputError
from tests.helpers import check_to_json, get_column, render_table, solve_question, solve_to_json
from tests.methods.recognize.page_images import (
    TRAINING_TEXT,
    generate_text,
    perturb_page,
    render_digit_pages,
    render_page,
)

TEXT = generate_text(7)
SAMPLES = render_page(TRAINING_TEXT), TRAINING_TEXT
FAST_PROBLEM = {"image": "sample", "characters": "SOFT", "epochs": 1}


@pytest.fixture
def recognize_page(tmp_path):
    def recognize(page, expected, samples=None):
        page.save(tmp_path / "page.png")
        keys = {"image": "page.png", "expected": expected}
        if samples:
            samples[0].save(tmp_path / "samples.png")
            keys["train"] = [{"image": "samples.png", "text": samples[1]}]
        result = solve_to_json(
            "recognize", json.dumps(keys), step_selection=StepSelection(), directory=tmp_path
        )
        return result["answer"]

    return recognize


@pytest.mark.parametrize("size", [20, 46])
def test_clean_page_is_recognized_at_another_font_size(recognize_page, size):
    answer = recognize_page(render_page(TEXT, size=size), TEXT, SAMPLES)
    assert answer["accuracy"] >= 0.99
    assert [len(line.split()) for line in answer["text"].splitlines()] == [6] * 10


@pytest.mark.parametrize("skew", [-2, 1.2])
def test_noisy_skewed_page_is_recognized(recognize_page, skew):
    page = perturb_page(render_page(TEXT, size=28), skew=skew, noise=20, speckle=0.02)
    assert recognize_page(page, TEXT, SAMPLES)["accuracy"] >= 0.98


def test_touching_characters_are_split(recognize_page):
    text = "BOXER 5073 HEAD"
    assert recognize_page(render_page(text, tracking=-0.07), text, SAMPLES)["text"] == text


def test_accuracy_uses_edit_distance_without_whitespace(recognize_page):
    answer = recognize_page(render_page("HELLO WORLD"), "HEL LO\nWARD", SAMPLES)
    assert (answer["text"], answer["accuracy"]) == ("HELLO WORLD", 7 / 9)


def test_empty_page_has_no_text(recognize_page):
    assert recognize_page(render_page(" "), "A", SAMPLES) == {"text": "", "accuracy": 0}


def test_handwritten_digits_are_recognized(recognize_page):
    samples, (page, text) = render_digit_pages()
    assert recognize_page(page, text, samples)["accuracy"] >= 0.96


def test_bundled_fonts_cover_lowercase_and_punctuation(recognize_page):
    text = "It is 10:45, so I will learn\nHOW TO BOIL 2 eggs."
    assert recognize_page(render_page(text), text)["text"] == text


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("ABCD\nMW123", r"line 2 \(`MW123`\) has 5 characters, but that line of the image has 4"),
        ("ABC\nMW12", "line 1"),
        ("ABCD MW12", "has 1 line, but the image has 2"),
    ],
)
def test_samples_that_differ_from_their_text_are_refused(recognize_page, text, expected_message):
    page = render_page("ABCD\nMW12")
    with pytest.raises(InputError, match=expected_message) as error:
        recognize_page(page, "A", (page, text))
    assert error.value.key == ("train", 0, "text")


def test_starter_solves_in_any_directory(tmp_path):
    result = solve_to_json("recognize", registry.read_starter("recognize"), directory=tmp_path)
    assert result["answer"] == {"text": "SOFT COMPUTING\nEXAM HALL 27", "accuracy": 1}
    assert list(result["steps"][0]) == ["row", "line", "word", "box", "character", "confidence"]
    assert get_column(result, "line") == [1] * 13 + [2] * 10
    assert get_column(result, "word")[13:] == [1] * 4 + [2] * 4 + [3] * 2
    assert "not joined script" in result["notes"][-1]


def test_blank_sheet_hides_the_text():
    assert "COMPUTING" not in render_table(
        "recognize", registry.read_starter("recognize"), blank=True
    )


def test_marking_is_case_sensitive():
    answers = "steps: [{character: S}, {character: o}]"
    result = check_to_json("recognize", registry.read_starter("recognize"), answers)
    assert result["first_error"] == "steps[1].character"


@pytest.mark.parametrize(("layers", "sizes"), [([8], "51-8-4"), ([8, 4], "51-8-4")])
def test_backprop_keys_configure_the_network(layers, sizes):
    keys = {"layers": layers, "grid": "8x6", "activation": "tanh", "alpha": 0.05, "momentum": 0.5}
    output = render_table("recognize", json.dumps(FAST_PROBLEM | keys))
    assert f"Backpropagation, {sizes}," in output
    assert "Answer    SOFT" in output


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ({"grid": 500}, "grid"),
        ({"characters": "A"}, "characters"),
        ({"characters": "αβ"}, "characters"),
        ({"activation": "linear", "rate": 50}, "rate"),
        ({"activation": "sign"}, "activation"),
        ({"epochs": 10**6}, "epochs"),
        ({"layers": [10**6]}, "layers"),
    ],
)
def test_invalid_input_error_names_its_key(keys, key):
    with pytest.raises(InputError) as error:
        solve_to_json("recognize", json.dumps(FAST_PROBLEM | keys, ensure_ascii=False))
    assert error.value.key == (key,)


def test_character_range_is_expanded():
    output = render_table(
        "recognize", json.dumps(FAST_PROBLEM | {"characters": "A-E0-2-", "iterations": 5})
    )
    # 10 × 10 + 3 features, and five letters, three digits and the hyphen.
    assert "Backpropagation, 103-64-9," in output


def test_iterations_are_not_capped_by_the_default_epochs(monkeypatch):
    monkeypatch.setattr("softcalc.methods.recognize.classifier.MIN_PATTERN_COUNT", 2)
    keys = {"image": "sample", "characters": "XO", "grid": 3, "layers": [3], "iterations": 1000}
    network = solve_question("recognize", json.dumps(keys)).state.classifier.network
    assert len(network.epoch_errors) == math.ceil(1000 / len(network.patterns)) > 4
