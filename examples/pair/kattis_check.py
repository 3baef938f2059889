import sys


def reject(why):
    with open(sys.argv[3] + "/judgemessage.txt", "w") as message:
        message.write(why)
    sys.exit(43)


n, k, *a = map(int, open(sys.argv[1]).read().split())
answer = open(sys.argv[2]).read().split()
output = sys.stdin.read().split()
place = {str(i + 1): i for i in range(n)}
if output == ["-1"]:
    if answer != ["-1"]:
        reject("there is such a pair")
elif len(output) != 2 or output[0] == output[1] or not all(word in place for word in output):
    reject("it does not name two different elements")
elif a[place[output[0]]] + a[place[output[1]]] != k:
    reject("the sum is not k")
sys.exit(42)
