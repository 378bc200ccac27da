"""Controls and the theme. They know nothing of documents."""
