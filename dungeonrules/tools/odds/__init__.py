"""The `roll` and `odds` commands, and the stakes of a question's options."""
