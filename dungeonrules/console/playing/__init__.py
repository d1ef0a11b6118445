"""The prompt loop: full screen, or plain."""
