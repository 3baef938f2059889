import sys

n, secret = map(int, open(sys.argv[1]).read().split())
print(n, flush=True)
for _ in range(10):
    word = sys.stdin.readline().strip()
    if not word.isdecimal():
        sys.exit(43)
    if int(word) == secret:
        print("right", flush=True)
        sys.exit(42)
    print("higher" if secret > int(word) else "lower", flush=True)
sys.exit(43)
