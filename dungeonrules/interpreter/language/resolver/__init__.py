"""Turn syntax into the typed tree: each name is looked up, and each type checked, once.

`Scope.resolve` is the way in. It calls the function that `@resolves` has registered for the class of the syntax node.
"""

# Importing these registers them with `Scope`.
from dungeonrules.interpreter.language.resolver import calls, operators

__all__ = ["calls", "operators"]
