"""The rules of the family, grouped by the part of an object that they judge."""
