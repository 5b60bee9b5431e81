"""The JSON encoder."""

import json

from tests.helpers import run_command


def test_large_array_is_encoded_like_a_small_one():
    layers = "layers=[{kernel: [[0.5]], padding: 60}]"
    stdout = run_command("cnn", "--set", "input=[2 3; 4 5]", "--set", layers, "--format", "json")[1]
    expected = [[0] * 122 for _ in range(122)]
    expected[60][60:62] = [1, 1.5]
    expected[61][60:62] = [2, 2.5]
    assert f'"output": {json.dumps(expected)}' in stdout
