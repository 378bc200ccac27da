"""Where `storyproof-studio` starts."""

import gc


def main() -> None:
    # Importing leaves no garbage to look for, and the window runs the collector itself.
    gc.disable()
    from storyproof_studio import app

    gc.freeze()
    app.main()
