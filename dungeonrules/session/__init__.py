"""All of play that is not drawing or reading keys."""
