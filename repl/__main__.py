"""The program as a process of its own: `rules-lawyer`, or `python -m repl`."""

import gc
import sys


def run() -> int:
    # Starting up makes tens of thousands of objects and no garbage. Searching them for it, again and again at first
    # and once more on the way out, would take a third of the time of an answer.
    gc.set_threshold(100_000)
    from repl.cli import main

    try:
        return main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    sys.exit(run())
