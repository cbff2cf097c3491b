"""Ways to play: the bot, the simulator, the solver and the environment for learning."""
