import sys


def main():
    rows = sys.stdin.read().split()
    places = [(r, c) for r, row in enumerate(rows) for c, sign in enumerate(row) if sign == "L"]
    seats = {place: seat for seat, place in enumerate(places)}
    around = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x]
    seen = [[seats[r + y, c + x] for y, x in around if (r + y, c + x) in seats] for r, c in places]
    marks = [0] * len(seats)
    total = 0
    for _ in range(150):
        flips = []
        for c in range(len(marks)):
            taken = sum(marks[n] for n in seen[c])
            if marks[c] == 0 and taken == 0 or marks[c] == 1 and taken >= 4:
                flips.append(c)
        for c in flips:
            marks[c] = 1 - marks[c]
        total += len(flips)
    print(total)


main()
