"""Making and changing content: patches, the edits of each kind, checking and layout."""
