"""The wording of a stated key, for a reader who has not seen the problem file."""

from softcalc.document.inline import Inline, format_text

# Templates for `format_text`, in which `{}` is the value. An entry is `key: value` or a bare key,
# optionally after a method name and a space. An empty template omits a key that only describes
# how the file is typed.
_TEMPLATES = {
    "aggregation": "the rules' output sets are combined by the {}",
    "alleles": "a random gene is one of {}",
    "and": "AND is the {}",
    "anneal change: difference": "the change is the new $f$ minus the old $f$",
    "anneal change: worsening": "the change is the old $f$ minus the new $f$",
    "anomaly threshold": "outlier threshold {}",
    "at_threshold: high": "a value equal to the threshold gives the high output",
    "at_threshold: keep": "a value equal to the threshold changes nothing",
    "at_threshold: low": "a value equal to the threshold gives the low output",
    "bam layout: columns": "the weights were typed with a column for each input",
    "bam layout: rows": "",
    "base": "logarithms to base {}",
    "bias: none": "no bias",
    "book": "",
    "centered: false": "ratings are not centered",
    "centered: true": "ratings are centered on their means",
    "centers: base": "the center of sums uses the middle of each set's base",
    "centers: centroid": "the center of sums uses each set's centroid",
    "centers: top": "the center of sums uses the middle of each set's top",
    "change: added": "each change includes the minus sign, and is added to its weight",
    "change: subtracted": "each change is subtracted from its weight",
    "crossover": "{} crossover",
    "crossover.kind": "{} crossover",
    "crossover.pairing: neighbors": "neighbors mate: the first with the second, and so on",
    "crossover.pairing: ring": "each string mates with the next, and the last with the first",
    "crossover.pairing: with-best": "each string mates with the best",
    "crossover.per": "a crossover draw for each {}",
    "data": "data from {}",
    "defuzzifier": "defuzzify by {}",
    "detector: iqr": "outliers by the interquartile range",
    "detector: knn": "outliers by the distance to the nearest neighbors",
    "detector: lof": "outliers by the local outlier factor",
    "distance": "{} distance",
    "distance: dot": "closeness is the dot product",
    "distance: euclidean": "Euclidean distance",
    "distance: manhattan": "Manhattan distance",
    "distance: squared": "squared Euclidean distance",
    "draws": "random numbers {}",
    "encoding": "{} encoding",
    "error_sign: output-minus-target": "the error is the output minus the target",
    "error_sign: target-minus-output": "the error is the target minus the output",
    "factor": "each change is multiplied by {}",
    "fill: left": "a child is filled from the left",
    "fill: second-cut": "a child is filled from the second cut onward",
    "gan objective: minimax": "the generator minimizes log(1 − D(G(z)))",
    "gan objective: non-saturating": "the generator minimizes −log D(G(z))",
    "gradients: false": "",
    "gradients: true": "the gradient of each weight is also asked for",
    "implication: min": "each output term is clipped",
    "implication: product": "each output term is scaled by the product",
    "largest: convex-part": "the center of largest area compares the convex parts of the union",
    "largest: set": "the center of largest area compares whole sets",
    "layout: columns": "each unit's weights are a column of the matrix",
    "layout: rows": "each unit's weights are a row of the matrix",
    "lif layout": "",
    "lif reset: subtract": "a spike subtracts the threshold from the potential",
    "means": "Pearson uses the means of {} ratings",
    "metrics layout: columns": "a column per actual class",
    "metrics layout: rows": "a row per actual class",
    "mutation": "{} mutation",
    "mutation.kind": "{} mutation",
    "neighborhood": "{} neighborhood",
    "normalize: false": "the weights are not normalized",
    "normalize: true": "the winner is rescaled to length 1 after it moves",
    "or": "OR is the {}",
    "order: ascending": "the rows run from all-false to all-true",
    "order: descending": "the rows run from all-true to all-false",
    "pairs: element-first": "",
    "pairs: grade-first": "",
    "population.values": "the strings encode {}",
    "quartiles: halves": "a quartile is the median of one half, without the middle value",
    "quartiles: linear": "quartiles are interpolated linearly",
    "recommend layout": "",
    "reduction": "the loss is the {} over the patterns",
    "regression: true": "the prediction averages the neighbors' targets",
    "restart: false": "after an update, training continues with the next pattern",
    "restart: true": "after an update, training restarts at the first pattern",
    "rule: error": "a mistake changes the weights by $α*(t - y)*x$",
    "rule: target": "a mistake changes the weights by $α*t*x$",
    "selection": "{} selection",
    "selection.count": "{} places in the mating pool",
    "selection.kind": "{} selection",
    "similarity": "{} similarity",
    "simultaneous: true": "both probes initialize one recall",
    "stdp pairing: all": "each presynaptic spike pairs with each postsynaptic one",
    "stdp pairing: listed": "spikes pair in the order listed",
    "stdp pairing: nearest": "each presynaptic spike pairs with the nearest postsynaptic one",
    "step: exact": "each step is found by an exact line search",
    "subtract_max: true": "the largest logit is subtracted first",
    "variance: population": "population variance, which divides by $n$",
    "variance: sample": "sample variance, which divides by $n - 1$",
    "weighted: false": "the neighbors count equally",
    "weighted: true": "each neighbor is weighted by 1/distance",
}


def describe_key(method_name: str, key: str, value: str) -> Inline:
    """Return the dotted `key` and its `value` text in words, or "" if a reader needs neither."""
    setting = f"{key}: {value.lower()}"
    names = (f"{method_name} {setting}", f"{method_name} {key}", setting, key)
    template = next((_TEMPLATES[name] for name in names if name in _TEMPLATES), None)
    if template is None:
        return f"{key.replace('_', ' ').replace('.', ' ')}: {value}"
    if "{}" not in template:
        return format_text(template) if template else ""
    if value == "none":
        value = "no"
    if key == "defuzzifier":
        value = value.replace("-", " ")
    return format_text(template, value.removeprefix("[").removesuffix("]"))
