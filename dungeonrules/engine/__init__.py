"""Playing a pack: state, chance, questions, events and views."""
