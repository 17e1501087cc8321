import sys
from collections import deque


def main():
    rows = sys.stdin.read().split()
    size = len(rows)
    queue = deque([(0, 0, (), 0)])
    seen = {(0, 0, ())}
    while queue:
        r, c, keys, cost = queue.popleft()
        for y, x in ((r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)):
            if 0 <= y < size and 0 <= x < size:
                held, label = keys, rows[y][x]
                if label != "." and label not in keys:
                    held = tuple(sorted(keys + (label,)))
                if (y, x, held) not in seen:
                    seen.add((y, x, held))
                    queue.append((y, x, held, cost + 1))
    print(cost)


main()
