"""Playtesting with bots: `simulate`, `balance`, `tune`, `auto` and hints."""
