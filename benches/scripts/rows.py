import sys


def main():
    grid = [[int(digit) for digit in line] for line in sys.stdin.read().split()]
    size = len(grid)
    flashes = 0
    for _ in range(200):
        ready = []
        for r in range(size):
            for c in range(size):
                grid[r][c] += 1
                if grid[r][c] == 10:
                    ready.append((r, c))
        while ready:
            r, c = ready.pop()
            flashes += 1
            for y in range(max(r - 1, 0), min(r + 2, size)):
                for x in range(max(c - 1, 0), min(c + 2, size)):
                    grid[y][x] += 1
                    if grid[y][x] == 10:
                        ready.append((y, x))
        grid = [[0 if n > 9 else n for n in row] for row in grid]
    print(flashes)


main()
