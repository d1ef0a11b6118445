"""The full screen: draws what the session describes, and reads keys."""
