"""Game sessions of every kind, kept in a store. A client holds an id and sees only projections."""
