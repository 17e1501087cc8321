import sys


def main():
    rows = sys.stdin.read().split()
    marks = {(r, c): 0 for r, row in enumerate(rows) for c, label in enumerate(row) if label != "#"}
    ways = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
    r, c = next(iter(marks))
    total = 0
    for i in range(500_000):
        marks[r, c] += 1
        near = [p for dr, dc in ways if (p := (r + dr, c + dc)) in marks]
        least = min([marks[p] for p in near])
        choices = [p for p in near if marks[p] == least]
        r, c = choices[i % len(choices)]
        total += c
    print(total)


main()
