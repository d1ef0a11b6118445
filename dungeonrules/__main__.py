import gc
import sys


def main() -> None:
    gc.set_threshold(200_000)  # starting and loading make many objects and no garbage, and looking for some is slow
    try:
        from dungeonrules import cli

        cli.main()
    except KeyboardInterrupt:  # before click is there to say the same
        sys.exit("\nAborted!")


if __name__ == "__main__":
    main()
