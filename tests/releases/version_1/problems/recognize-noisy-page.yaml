# Source: made for softcalc, from text set in DejaVu Sans, then tilted, shaded and speckled.
method: recognize
question: Read this poor scan, and show what each stage of the recognizer does to it.
# With no `train`, the bundled fonts are learned. Add -o stages.pdf to see the pictures.
image: data/noisy-page.png
expected: |
  Neurons learn from
  24 examples, not rules.
