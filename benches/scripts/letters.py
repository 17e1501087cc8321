def main():
    letters = "thequickbrownfxjmpsvlazydg"
    total = 0
    for _ in range(300_000):
        total += len("".join(sorted(letters)))
    print(total)


main()
