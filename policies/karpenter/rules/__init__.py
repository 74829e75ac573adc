"""The rules on NodeClasses, NodePools and NodeClaims."""
