"""The rules, by the part of an object that they read."""
