import sys
from collections import defaultdict

AROUND = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x]
LOOKS = [
    [(-1, 0), (-1, 1), (-1, -1)],
    [(1, 0), (1, 1), (1, -1)],
    [(0, -1), (-1, -1), (1, -1)],
    [(0, 1), (-1, 1), (1, 1)],
]


def main():
    rows = sys.stdin.read().split()
    elves = {(r, c) for r, row in enumerate(rows) for c, sign in enumerate(row) if sign == "#"}
    for round in range(150):
        wishes = defaultdict(list)
        for r, c in elves:
            if all((r + y, c + x) not in elves for y, x in AROUND):
                continue
            for k in range(4):
                look = LOOKS[(round + k) % 4]
                if all((r + y, c + x) not in elves for y, x in look):
                    wishes[r + look[0][0], c + look[0][1]].append((r, c))
                    break
        for to, wishers in wishes.items():
            if len(wishers) == 1:
                elves.remove(wishers[0])
                elves.add(to)
    print(sum(r * 1000 + c for r, c in elves))


main()
