"""Shows the hot loops of a profile, and what the optimizer made of each."""
