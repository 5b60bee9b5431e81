"""The rule that refuses a key with no effect, and its exceptions."""

import pytest

import softcalc

NO_BIAS = {"method": "hebb", "gate": "AND", "bias": "none"}


def test_key_of_another_method_is_refused():
    with pytest.raises(softcalc.InputError, match="momentum: is a key of `backprop`"):
        softcalc.solve(method="hebb", gate="AND", momentum=0.9)


def test_key_of_many_methods_names_none_of_them():
    with pytest.raises(softcalc.InputError, match="rate: is a key of several other methods, not"):
        softcalc.solve(method="kmeans", inputs="1 2; 3 4", centers="1 2", rate=0.5)


def test_unread_key_is_refused():
    with pytest.raises(softcalc.InputError, match="bias_input: has no effect"):
        softcalc.solve(NO_BIAS, bias_input=-1)


def test_check_refuses_an_unread_key():
    with pytest.raises(softcalc.InputError, match="bias_input: has no effect"):
        softcalc.check(NO_BIAS, {"answer": {"weights": [2, 2]}}, bias_input=-1)


def test_key_at_its_default_is_accepted():
    assert softcalc.solve(NO_BIAS, bias_input=1, seed=4).answer["weights"] == [2, 2]


@pytest.mark.parametrize("step", [1, -1])
def test_shared_key_is_accepted_if_any_part_uses_it(step):
    parts = [{"bias": "none"}, {"bias": 0}][::step]
    solved = softcalc.solve(method="hebb", gate="AND", bias_input=-1, parts=parts)
    assert [part.answer["bias"] for part in solved.parts] == [None, 2][::step]


@pytest.mark.parametrize(
    "keys",
    [
        {"bias_input": -1, "parts": [{"rate": 1}, {"rate": 2}]},
        {"bias_input": -1, "parts": [{"rate": 1}, {"bias": 0, "bias_input": 2}]},
        {"parts": [{"bias_input": -1}, {"bias": 0, "bias_input": -1}]},
    ],
)
def test_key_that_its_parts_do_not_use_is_refused(keys):
    with pytest.raises(softcalc.InputError, match="bias_input: has no effect"):
        softcalc.solve({**NO_BIAS, **keys})


def test_parts_with_different_methods_share_keys():
    parts = [{"method": "hebb"}, {"method": "adaline"}]
    solved = softcalc.solve(gate="AND", rate=1, min_change=0.5, epochs=1, parts=parts)
    assert solved.parts[0].answer["weights"] == [2, 2]


def test_keys_of_the_overridden_method_get_a_note():
    problem = {**NO_BIAS, "method": "adaline", "rate": 1, "min_change": 0.1, "bias_input": -1}
    notes = " ".join(softcalc.solve(problem, method="hebb").notes)
    assert "`min_change`" in notes
    assert "`bias_input`" in notes


def test_override_does_not_excuse_a_third_methods_key():
    problem = {"method": "adaline", "gate": "AND", "rate": 1, "radius": 1}
    with pytest.raises(softcalc.InputError, match="radius"):
        softcalc.solve(problem, method="hebb")
