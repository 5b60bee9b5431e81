method: recognize
# A PNG or JPEG of separate characters, beside this file. `sample` is a page that softcalc ships.
image: sample
expected: |   # the true text, if you know it
  SOFT COMPUTING
  EXAM HALL 27
# With no `train`, it learns these characters from bundled fonts; by default, small
# letters and stops too.
characters: ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789
# train:       # or learn your own font or hand, from pages whose text you type
#   - image: samples.png
#     text: |
#       ABCDEFGHIJKLM
#       NOPQRSTUVWXYZ
# grid: [12, 8]   # rows and columns of features
# layers: [32]    # hidden units
# epochs: 20
