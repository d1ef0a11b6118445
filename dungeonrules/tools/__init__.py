"""Tools that are built on the interpreter. It needs none of them."""
