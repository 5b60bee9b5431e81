"""Each student gets a variant, and the variants of a question are equally hard."""

from random import Random

import yaml

import softcalc
from softcalc.practice import generator, templates
from tests.helpers import ROOT


def test_controller_with_two_points_fires_equally_many_rules(tmp_path):
    problem = yaml.safe_load((ROOT / "problems/mamdani-washing-machine.yaml").read_text("utf-8"))
    del problem["parts"], problem["question"]
    problem["at"] = [{"dirt": 70, "grease": 60}, {"dirt": 30, "grease": 40}]
    problem["defuzzifier"] = "weighted-average"
    path = tmp_path / "controller.yaml"
    path.write_text(yaml.safe_dump(problem, sort_keys=False))
    template = templates.load_template_file(str(path), None)
    fired_counts = set()
    for seed in range(8):
        points = yaml.safe_load(template.generate_equivalent_exercise(Random(seed)).text)["at"]
        # An input at a corner of the triangles is in one term, and any other is in two.
        term_counts = [[1 if x % 50 == 0 else 2 for x in point.values()] for point in points]
        fired_counts.add(sum(dirt * grease for dirt, grease in term_counts))
    assert max(fired_counts) - min(fired_counts) <= 1


def test_known_variant_is_repeated_when_the_search_finds_none(monkeypatch):
    monkeypatch.setattr(generator, "MAX_EXAM_ATTEMPTS", 0)
    template = templates.choose_template("hebb", Random(0))
    texts = {template.generate_equivalent_exercise(Random(seed)).text for seed in range(8)}
    assert len(texts) > 1
    assert {len(softcalc.solve(yaml.safe_load(text)).steps) for text in texts} == {4}
