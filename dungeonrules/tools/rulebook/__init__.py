"""A pack as a rulebook: a walk over its resolved tree, which writes sentences that can be followed on paper."""
