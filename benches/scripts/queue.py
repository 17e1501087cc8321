import sys
from collections import deque


def main():
    rows = sys.stdin.read().split()
    size = len(rows)
    costs = {(0, 0): 0}
    queue = deque([(0, 0)])
    while queue:
        r, c = queue.popleft()
        for y, x in [(r - 1, c), (r, c + 1), (r + 1, c), (r, c - 1)]:
            if 0 <= y < size and 0 <= x < size and rows[y][x] != "#" and (y, x) not in costs:
                costs[y, x] = costs[r, c] + 1
                queue.append((y, x))
    print(len(costs), max(costs.values()))


main()
