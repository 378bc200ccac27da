"""The string table, where packs are translated."""
