def largest_piece(cells: str, columns: int, letters: str) -> int:
    """The most cells with these letters that are joined by their sides."""
    left = {divmod(cell, columns) for cell, letter in enumerate(cells) if letter in letters}
    largest = 0
    while left:
        piece = [left.pop()]
        for r, c in piece:
            beside = left.intersection([(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)])
            left -= beside
            piece += beside
        largest = max(largest, len(piece))
    return largest
