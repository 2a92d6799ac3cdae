"""The entry point. It imports nothing slow until Ctrl-C is safe."""

import signal
import sys


def run() -> None:
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from upcard_cli.main import main

    try:
        signal.signal(signal.SIGINT, handler)
        main()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    run()
