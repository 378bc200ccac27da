"""The built-in formats. They use only `storyproof.formats`, as any other plugin would."""
