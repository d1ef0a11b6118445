"""Files to `Rules`: read, check the shape, merge, then resolve names and compile."""
