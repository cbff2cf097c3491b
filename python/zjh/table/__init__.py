"""The betting table: rules, games, what each viewer sees of them, and play from game to game.

Nothing here does I/O, reads a clock or keeps global state, and nothing here ranks a hand.
"""
