"""Exact chances of expressions, worked out from distributions and never by listing every roll."""
