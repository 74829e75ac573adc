"""Kubernetes and Go semantics that several families share."""
