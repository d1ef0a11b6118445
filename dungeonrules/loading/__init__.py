"""Files to `Pack`: read, check the shape, merge, then resolve names and compile."""
