"""Events for whoever is watching a game, with its secrets left out."""
