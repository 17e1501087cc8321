import sys

known = {}


def fits(row, runs):
    if not runs:
        return 0 if "#" in row else 1
    if len(row) < runs[0]:
        return 0
    key = (row, len(runs))
    if key in known:
        return known[key]
    n = runs[0]
    total = fits(row[1:], runs) if row[0] != "#" else 0
    if "." not in row[:n] and (len(row) == n or row[n] != "#"):
        total += fits(row[n + 1 :], runs[1:])
    known[key] = total
    return total


total = 0
for line in sys.stdin.read().split():
    for start in range(0, len(line), 60):
        known.clear()
        total += fits(line[start : start + 60], [1, 2, 1, 3] * 3)
print(total)
