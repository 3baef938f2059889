partially_accepted/all_pairs.py:
  score: 30
