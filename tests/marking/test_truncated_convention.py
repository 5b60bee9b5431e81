"""A convention is found although truncation makes a rival fit the first cells better."""

from tests.helpers import check_to_json

PROBLEM = """\
inputs: [0.8 0.3]
targets: [0.5]
layers:
  - {weights: [0.5 0.5; -0.2 -0.2], bias: [-0.1 -0.6]}
  - {weights: [0.4 -0.1], bias: [0.1]}
activation: logistic
rate: 0.4
"""
# Each change is 2 * 0.4 * delta * input, truncated to three decimals. The hidden ones vanish, as
# they would with frozen biases.
SHEET = """\
steps:
  - net: [[0.450, -0.820], [0.313]]
    out: [[0.61, 0.305], [0.577]]
    error: 0.002
    delta: [[-0.001, 0.000], [-0.018]]
    changes:
      - {weights: [[0.000, 0], [0, 0]], bias: [0.000, 0.000]}
      - {weights: [[-0.008, -0.004]], bias: [-0.014]}
    layers:
      - {weights: [[0.500, 0.5], [-0.200, -0.200]], bias: [-0.100, -0.6]}
      - {weights: [[0.392, -0.104]], bias: [0.086]}
"""


def test_truncated_work_with_a_factor_of_two_has_no_mistake():
    assert check_to_json("backprop", PROBLEM, SHEET)["verdict"] == "other-convention"
