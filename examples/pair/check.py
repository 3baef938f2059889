import sys

given, output, answer = ([int(word) for word in open(name).read().split()] for name in sys.argv[1:])
n, k, *a = given
if output == [-1]:
    assert answer == [-1], "there is such a pair"
else:
    i, j = output
    assert 1 <= i <= n and 1 <= j <= n, "there is no such element"
    assert i != j, "it uses one element twice"
    assert a[i - 1] + a[j - 1] == k, "the sum is not k"
