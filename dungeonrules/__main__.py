import gc


def main() -> None:
    gc.set_threshold(200_000)  # starting and loading make many objects and no garbage, and looking for some is slow
    from dungeonrules import cli

    cli.main()


if __name__ == "__main__":
    main()
