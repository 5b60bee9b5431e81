method: defuzzify
# The union of these is defuzzified. For one set, write `set:`; it may be discrete, as 0.3/1 + 1/2.
sets:
  - {trapezoid: [0, 2, 4, 6], height: 0.6}   # scaled to this height
  - {triangle: [3, 7, 9], clip: 0.8}         # cut off at this height
# defuzzifier: [centroid, mean of maxima]    # all nine, if none is named
# range: [0, 10]                             # needed for a gaussian, bell or ramp
# centers: base                              # for the center of sums, as some books do
# samples: 101                               # a sum in place of the integral
