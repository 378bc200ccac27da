"""The world kernel: state, acts and ticks. The rules of a game are in the modules, which it never imports."""
