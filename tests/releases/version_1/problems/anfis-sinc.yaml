# Jang's two-input example. The file holds z = sin(x)/x * sin(y)/y on an 11 by 11 grid.
method: anfis
title: learning the sinc function
question: Fit the surface with four bells on each input, in 250 epochs of hybrid learning.
# With no `rules`, each of the 16 pairs of terms is a rule.
variables:
  x: {range: [-10, 10], terms: 4}
  y: {range: [-10, 10], terms: 4}
data: anfis-sinc.csv
target: z
epochs: 250
at: [{x: 0, y: 0}, {x: 2, y: 4}]
