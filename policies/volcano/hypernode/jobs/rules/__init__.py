"""The rules about tier limits."""
