# By strategy stealing, the first player wins whenever he has a move at all.
print("David" if int(input()) > 0 else "Adam")
