"""As stateful.cpp: prints the state that it can see, and changes some of it as a letter says."""

import builtins
import decimal
import functools
import math
import os
import random
import sys
import threading

letter, number = input().split()
print(
    [hasattr(module, "mark") for module in (builtins, math, sys)],
    (sys.getrecursionlimit(), decimal.getcontext().prec, "MARK" in os.environ),
    ("colorsys" in sys.modules, os.listdir(), threading.active_count()),
    (random.random() != random.Random(1).random(), functools.reduce.__name__),
    flush=True,
)
if letter == "b":
    builtins.mark = math.mark = sys.mark = functools.reduce = print
elif letter == "c":
    sys.setrecursionlimit(5000)
    decimal.getcontext().prec = 5
    os.environ["MARK"] = "1"
    random.seed(1)
elif letter == "d":
    import colorsys
elif letter == "E":
    raise ValueError(number)
elif letter == "e":
    sys.stdout = open(1, "w", closefd=False)
    sys.stdin.close()
elif letter == "f":
    hoard = [str(place) for place in range(20000)]
elif letter == "F":
    open("litter", "w").close()
elif letter == "H":
    thread = threading.Thread(target=print)
    thread.start()
    thread.join()
elif letter == "A":
    os.abort()
print(end=number)
