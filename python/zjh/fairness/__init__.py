"""Was the play fair? The audit of a log, and the verifier of a sealed deal."""
