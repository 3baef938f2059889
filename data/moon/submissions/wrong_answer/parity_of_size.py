# Supposes that every move blackens exactly one vertex.
print("David" if int(input()) % 2 == 1 else "Adam")
