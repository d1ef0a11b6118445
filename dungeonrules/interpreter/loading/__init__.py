"""Files to `Pack`: read, check the shape, merge, then resolve every name."""
