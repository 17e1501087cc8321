import sys

rows = sys.stdin.read().split()
size = len(rows)
roads = [
    [
        (y * size + x, int(rows[y][x]))
        for y, x in [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]
        if 0 <= y < size and 0 <= x < size
    ]
    for r in range(size)
    for c in range(size)
]
goal = len(roads) - 1
seen = [False] * len(roads)


def longest(c):
    if c == goal:
        return 0
    best = -1000
    seen[c] = True
    for to, length in roads[c]:
        if not seen[to]:
            best = max(best, length + longest(to))
    seen[c] = False
    return best


print(sum(longest(c) for c in range(len(roads))))
