"""A player's side of a sealed deal. The server's side is in `zjh.table.seals`."""
