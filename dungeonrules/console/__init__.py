"""All that is drawn in a terminal: the prompt loop and the reports."""
