"""All that is drawn in a terminal: the two front ends of play, and the reports."""
