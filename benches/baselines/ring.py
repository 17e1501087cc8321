"""A solver for `warped`, for `walk judge`. It walks on the JSON table that its first argument names.

A second argument is the label of a cell whose south side it wrongly takes to be mirrored.
"""

import json
import sys


def trail(table, route):
    cell, side, mirrored, labels = "0", 1, False, "0"
    for command in route:
        if command in "LR":
            side = (side + (1 if (command == "R") != mirrored else 3)) % 4
            continue
        for _ in range(int(command)):
            row = table[cell, side]
            if row["result"] == "fall":
                return labels + "!"
            cell, side, mirrored = row["to_label"], row["facing"], mirrored != row["mirrored"]
            labels += cell
    return labels


def main():
    with open(sys.argv[1], encoding="utf-8") as rows:
        table = {(row["label"], row["side"]): row for row in map(json.loads, rows)}
    for label in sys.argv[2:]:
        table[label, 2]["mirrored"] = True
    for line in sys.stdin:
        print(trail(table, line.strip()))


main()
