"""Playtesting with bots: `simulate`, `balance`, `tune` and `auto`."""
