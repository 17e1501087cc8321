import sys


def main():
    rows = sys.stdin.read().split()
    grid = {(r, c): label for r, row in enumerate(rows) for c, label in enumerate(row)}
    ways = [(-1, 0), (0, 1), (1, 0), (0, -1)]
    r, c = len(rows) // 2, len(rows[0]) // 2
    grid[r, c] = "."
    seed = 1
    for _ in range(400_000):
        seed = (seed * 75 + 74) % 65537
        dr, dc = ways[seed // 7 % 4]
        y, x = r + dr, c + dc
        while grid.get((y, x)) == "O":
            y, x = y + dr, x + dc
        if grid.get((y, x)) == ".":
            r, c = r + dr, c + dc
            grid[y, x], grid[r, c] = grid[r, c], "."
    print(sum(100 * r + c for (r, c), label in grid.items() if label == "O"))


main()
