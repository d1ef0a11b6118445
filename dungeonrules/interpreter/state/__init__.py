"""What changes during a game: the world, the dice and the fuel."""
