import sys

rows = sys.stdin.read().split()
size = len(rows)


def letter(r, c):
    return rows[r][c] if 0 <= r < size and 0 <= c < size else ""


def main():
    found = 0
    for r in range(size):
        for c in range(size):
            for dr, dc in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]:
                if all(letter(r + i * dr, c + i * dc) == "XMAS"[i] for i in range(4)):
                    found += 1
    print(found)


main()
