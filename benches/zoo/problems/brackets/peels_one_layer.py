"""Makes a pass over the word for each level of nesting."""

for _ in range(int(input())):
    input()
    word = input()
    while "()" in word:
        word = word.replace("()", "")
    print(len(word))
