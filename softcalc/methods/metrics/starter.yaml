method: metrics
actual:    [spam, spam, spam, spam, ham, ham, ham, ham]
predicted: [spam, spam, ham, ham, spam, ham, ham, ham]   # or `scores`, for ROC
positive: spam
# In place of the lists, give `matrix: [3 1; 2 2]`, or tp, fp, fn and tn.
# With `data: results.csv`, `actual` and `predicted` name its columns.
