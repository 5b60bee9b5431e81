# Source: Sivanandam and Deepa, Principles of Soft Computing, ch. 2, the letters I and O.
method: hebb
question: Teach a Hebb net to answer 1 for the letter I and -1 for the letter O, then show it a damaged I.
# A # is 1 and a dot is -1, read row by row.
inputs:
  - |
    ###
    .#.
    ###
  - |
    ###
    #.#
    ###
targets: [1, -1]
test:
  - |
    ##.
    .#.
    ###
