"""Calls find once for each occurrence, and each call reads the whole pattern."""

text, pattern = input(), input()
count, place = 0, text.find(pattern)
while place >= 0:
    count, place = count + 1, text.find(pattern, place + 1)
print(count)
