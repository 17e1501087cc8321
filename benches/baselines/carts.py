"""The puzzle of examples/carts.walk, as one would plainly write it in Python."""
import sys
from dataclasses import dataclass

HEADINGS = {"^": (-1, 0), ">": (0, 1), "v": (1, 0), "<": (0, -1)}


@dataclass
class Cart:
    place: tuple[int, int]
    heading: tuple[int, int]
    crossings: int = 0
    has_crashed: bool = False


def steer(cart: Cart, track: str) -> None:
    down, right = cart.heading
    if track == "/":
        cart.heading = (-right, -down)
    elif track == "\\":
        cart.heading = (right, down)
    elif track == "+":
        cart.heading = [(-right, down), (down, right), (right, -down)][cart.crossings % 3]
        cart.crossings += 1


def main() -> None:
    rows = sys.stdin.read().splitlines()
    carts = [
        Cart((row, col), HEADINGS[track])
        for row, line in enumerate(rows)
        for col, track in enumerate(line)
        if track in HEADINGS
    ]
    occupied = {cart.place: cart for cart in carts}
    crashes = []
    while len(carts) > 1:
        for cart in sorted(carts, key=lambda cart: cart.place):
            if cart.has_crashed:
                continue
            del occupied[cart.place]
            row, col = cart.place[0] + cart.heading[0], cart.place[1] + cart.heading[1]
            cart.place = (row, col)
            steer(cart, rows[row][col])
            if cart.place in occupied:
                cart.has_crashed = occupied.pop(cart.place).has_crashed = True
                crashes.append(cart.place)
            else:
                occupied[cart.place] = cart
        carts = [cart for cart in carts if not cart.has_crashed]
    for row, col in crashes[:1] + [cart.place for cart in carts]:
        print(f"{col},{row}")


main()
