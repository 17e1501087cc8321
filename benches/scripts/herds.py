import sys


def main():
    rows = sys.stdin.read().split()
    size = len(rows)
    herds = {label: {(r, c) for r in range(size) for c in range(size) if rows[r][c] == label} for label in ">v"}
    east, south = herds[">"], herds["v"]
    moved = 0
    for _ in range(150):
        for herd, dr, dc in ((east, 0, 1), (south, 1, 0)):
            free = []
            for r, c in herd:
                to = (r + dr) % size, (c + dc) % size
                if to not in east and to not in south:
                    free.append(((r, c), to))
            for at, to in free:
                herd.remove(at)
                herd.add(to)
            moved += len(free)
    print(moved)


main()
