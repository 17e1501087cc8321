import sys


def sign(n):
    return (n > 0) - (n < 0)


def main():
    x = y = 0
    knots = [(0, 0)] * 10
    visited = {(0, 0)}
    for digit in "".join(sys.stdin.read().split()):
        right, up = [(0, 1), (1, 0), (0, -1), (-1, 0)][int(digit) % 4]
        for _ in range(int(digit)):
            x, y = x + right, y + up
            lead_x, lead_y = x, y
            for i, (knot_x, knot_y) in enumerate(knots):
                dx, dy = lead_x - knot_x, lead_y - knot_y
                if abs(dx) > 1 or abs(dy) > 1:
                    knots[i] = knot_x, knot_y = knot_x + sign(dx), knot_y + sign(dy)
                lead_x, lead_y = knot_x, knot_y
            visited.add(knots[-1])
    print(len(visited))


main()
