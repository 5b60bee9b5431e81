"""Code that the neural network methods share.

- patterns: the keys, parsing and encoding of a pattern set
- activations, units, ties: the equations and keys of a layer of units
- training, bulk_runner: the training loop, and its compiled form for rows that are not displayed
- single_layer: hebb, perceptron, adaline and delta
- multilayer: backprop, neuron and recognize
- competitive: wta, som and lvq
- associative: hopfield and bam
- separability: linear boundaries and inequalities, and their feasibility
- formatting, figures: report fragments and plots
"""
