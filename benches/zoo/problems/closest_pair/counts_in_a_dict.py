"""Looks for a repeated value with a dict, whose probe sequence is known."""

from collections import Counter
from itertools import pairwise

n = int(input())
counts = Counter(map(int, input().split()))
print(0 if len(counts) < n else min(b - a for a, b in pairwise(sorted(counts))))
