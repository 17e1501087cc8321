import sys


def main():
    rows = sys.stdin.read().split()
    size = len(rows)
    best = 0
    for r in range(size):
        for c in range(size):
            score, own = 1, rows[r][c]
            for dr, dc in ((-1, 0), (0, 1), (1, 0), (0, -1)):
                seen, y, x = 0, r + dr, c + dc
                while 0 <= y < size and 0 <= x < size:
                    seen += 1
                    if rows[y][x] >= own:
                        break
                    y, x = y + dr, x + dc
                score *= seen
            best = max(best, score)
    print(best)


main()
