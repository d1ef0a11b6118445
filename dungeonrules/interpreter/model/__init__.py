"""What a pack is resolved to: one typed tree of expressions and steps, and the things that it declares."""
