"""How well the bot plays: the figures of docs/strategy.md."""
