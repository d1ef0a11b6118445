"""The rule language: from the text of a line to the typed tree."""
