"""The interpreter: it loads a pack and plays it. It imports no tool and no front end."""
