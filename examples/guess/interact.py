import sys

n, secret = map(int, open(sys.argv[1]).read().split())
print(n, flush=True)
for _ in range(10):
    line = sys.stdin.readline()
    assert line, "the solution ended without the right guess"
    guess = int(line)
    if guess == secret:
        print("right", flush=True)
        sys.exit(0)
    print("higher" if secret > guess else "lower", flush=True)
assert False, "it needs more than 10 guesses"
