"""Turn a pack's files into a `Pack`: read them, check their shape, merge them, and resolve every name.

Start at `loader.py`. `builder.py` then builds each section in turn.
"""
