"""The rule language: its syntax, the typed tree that a pack resolves to, and what rules act on."""
