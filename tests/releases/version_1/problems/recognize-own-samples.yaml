# Source: made for softcalc, from text set in DejaVu Serif Italic.
method: recognize
question: Learn the ten digits from one sample line, then read two numbers in a smaller size.
train:
  - image: data/digit-samples.png
    text: "0123456789"   # a character for each one in the image, line by line
image: data/two-numbers.png
expected: 31415 27182
