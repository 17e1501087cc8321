def main():
    said = "1113222113"
    for _ in range(45):
        saying = []
        i = 0
        while i < len(said):
            j = i
            while j < len(said) and said[j] == said[i]:
                j += 1
            saying.append(f"{j - i}{said[i]}")
            i = j
        said = "".join(saying)
    print(len(said))


main()
