"""The bot: what it knows of a game, its network, and how the network learns."""
