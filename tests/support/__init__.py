"""Code and sample packs that the tests share."""
