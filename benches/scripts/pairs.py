def main():
    pairs = [[1, 2], [3, 4], [5, 6], [7, 8]]
    total = 0
    for _ in range(3_000_000):
        for a, b in pairs:
            total += b - a
    print(total)


main()
