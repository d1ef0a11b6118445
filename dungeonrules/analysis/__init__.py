"""Questions about a pack: is it sound, what are the odds, how does it play."""
