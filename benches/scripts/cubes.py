import sys
from collections import defaultdict


def main():
    rows = sys.stdin.read().split()
    live = {(x, y, 0) for y, row in enumerate(rows) for x, sign in enumerate(row) if sign == "#"}
    for _ in range(12):
        near = defaultdict(int)
        for x, y, z in live:
            for dx in range(-1, 2):
                for dy in range(-1, 2):
                    for dz in range(-1, 2):
                        near[x + dx, y + dy, z + dz] += 1
        live = {p for p, n in near.items() if n == 3 or n == 4 and p in live}
    print(len(live))


main()
